// These tests compare a card with the reference back end, on work so large that it is cut into slices, tiles
// and shares.
#include <array>
#include <catch2/catch.hpp>

#include "backend/gather.hpp"
#include "backend/open.hpp"
#include "bgg_math/decrypt.hpp"
#include "compact_batch.hpp"
#include "conformance/suite/subjects.hpp"
#include "support/checks.hpp"
#include "support/diagrams.hpp"

using namespace latcrypt;

namespace {

Backend& card() { return *test::subjects().backends.front(); }

Backend& reference() {
  static const auto backend = open_reference(0);
  return *backend;
}

template <class Job>
bool agree(const Ring* ring, const Job& job) {
  return job(Algebra(card(), *ring)) == job(Algebra(reference(), *ring));
}

Ntt random(const Algebra& algebra, std::uint64_t label, std::size_t count) {
  return algebra.uniform({test::seed(label)}, count);
}

std::vector<std::int64_t> integers(std::size_t count) {
  std::vector<std::int64_t> values(count);
  Stream{test::seed(0)}.fill({reinterpret_cast<std::uint8_t*>(values.data()), count * sizeof values[0]});
  return values;
}

/// Returns a number of items of this size that overflows the window for transfers, which is at most a quarter
/// of a slice.
std::size_t past_the_window(std::size_t bytes_each) { return card().slice_bytes() / 4 / bytes_each + 3; }

}  // namespace

TEST_CASE("transfers larger than the window go through in slices") {
  const Ring* ring = test::ring_of(4096, 30, 2);
  const std::size_t count = past_the_window(Packing(*ring).bytes());
  CHECK(agree(ring, [&](const Algebra& algebra) {
    Coeffs in = algebra.embed(integers(count * ring->n()), count);
    Bytes bytes(Packing(*ring).bytes(count));
    pack(bytes, in);
    in += algebra.unpack<Form::coeff>(bytes);
    in += algebra.unpack<Form::coeff>(packed(in).bytes());
    const Coeffs uploaded = algebra.zeros<Form::coeff>(count);
    algebra.backend().upload(uploaded.batch(), residues(in));
    return round_to(std::uint64_t{1} << 62U, uploaded, ring->n());
  }));

  Bytes bytes(Packing(*ring).bytes(count));
  bytes[3] = bytes[2] = bytes[1] = 0xff;
  CHECK(test::failure_of([&] { return Algebra(card(), *ring).unpack<Form::ntt>(bytes); }) == Cause::damaged);
}

TEST_CASE("integer combinations of many elements") {
  const auto [rows, inner, length] = GENERATE(table<std::size_t, std::size_t, std::size_t>(
      {{19, 131, 512}, {9, 64, 17}, {3, 70, 16}, {past_the_window(785 * sizeof(std::int64_t)), 785, 1}}));
  const std::vector<std::int64_t> scalars = integers(rows * inner);
  CHECK(agree(test::ring_of(512, 30, 2), [&, inner = inner, length = length](const Algebra& algebra) {
    return residues(combine(scalars, random(algebra, 1, inner), length));
  }));
}

TEST_CASE("a card opens, and passes its self-test", "[card]") { CHECK(card().name() == "cuda"); }

TEST_CASE("sums of many products with few entries", "[kpabe]") {
  // The products are shorter and longer than a block has warps, and more than one launch takes.
  const Ring* ring = GENERATE(test::ring_of(32, 30, 2), test::ring_of(512, 30, 1));
  CHECK(agree(ring, [](const Algebra& algebra) {
    const Ntt left = random(algebra, 1, 80);
    const Ntt right = random(algebra, 2, 120);
    std::vector<Factors> terms;
    for (std::size_t i = 0; i < 131; ++i) {
      const std::size_t inner = i % 50 == 0 ? 37 : 1 + i % 8;
      terms.push_back({left.slice(i % 5, 2 * inner), right.slice(i % 7, 3 * inner), inner});
    }
    return residues(random(algebra, 3, 6).add_products(terms));
  }));
}

TEST_CASE("Horner chains of every width", "[kpabe]") {
  // One chain has a block for each task; three groups have fewer; in the last, a team takes several chains.
  const std::size_t many = card().slice_bytes() / 4 / (std::size_t{4} * 512 * 2 * 17) + 2;
  const auto [groups, columns, steps] = GENERATE_COPY(
      table<std::size_t, std::size_t, std::size_t>({{1, 1, 5}, {3, 13, 3}, {1, 2, 0}, {1, many, 2}}));
  CHECK(agree(test::ring_of(512, 30, 2),
              [groups = groups, columns = columns, steps = steps](const Algebra& algebra) {
                const Gadget gadget(algebra.ring(), 8);
                const Ntt terms = random(algebra, 1, groups * (steps + 1) * columns);
                const Ntt row = random(algebra, 2, gadget.k());
                const Ntt values = random(algebra, 3, groups * columns);
                const Ntt probe = random(algebra, 4, 8 * gadget.k());
                const Ntt traces = random(algebra, 5, 8 * columns);
                algebra.backend().horner({&gadget, steps, columns, terms.batch(), row.batch(), values.batch(),
                                          probe.batch(), row[1].batch(), traces.batch()});
                return std::pair(residues(values), residues(traces));
              }));
}

TEST_CASE("several threads share a card") {
  const Ring* ring = test::ring_of(512, 30, 2);
  ThreadPool threads(4);
  CHECK(agree(ring, [&](const Algebra& algebra) {
    std::vector<Secret<std::uint32_t>> results(64);
    threads.for_each(results.size(), [&](std::size_t i) {
      results[i] = residues(to_coeff(algebra.unpack<Form::ntt>(packed(random(algebra, i, 2)).bytes())));
    });
    return results;
  }));
}

TEST_CASE("KP-ABE makes the reference back end's keys and ciphertexts, and opens them", "[kpabe]") {
  using namespace bgg;
  const Params params = Params::for_wires(2);
  const Seed seed = test::seed(3);
  const auto round_trip = [&](Backend& backend) {
    const lattice::Authority authority = setup(backend, params, test::seed(1));
    const AuthorityRows public_key(backend, params, authority.lattice_key);
    const PolicyKey key = keygen(public_key, authority.trapdoor_seed, test::at_least({5, 9}), test::seed(2));
    Ciphertext whole = encrypt(public_key, Digest{}, {5, 12}, seed);
    const Digest hash = sha256(whole.body.bytes());
    const Ciphertext small = evaluate(public_key.wires(), key.diagram, std::move(whole));
    const Decapsulated opened = Decryptor(public_key, Digest{}, key).decrypt(small);
    CHECK(opened.valid);
    CHECK(opened.seed.bytes == seed.bytes);
    return std::vector{hash, sha256(packed(key.alpha).bytes()), sha256(small.body.bytes())};
  };
  CHECK(round_trip(card()) == round_trip(reference()));
}

TEST_CASE("gathered operands larger than the window go through in slices") {
  const Ring* ring = test::ring_of(32, 30, 2);
  CHECK(agree(ring, [&](const Algebra& algebra) {
    const Ntt factors = random(algebra, 1, 7);
    Sums<Form::ntt> sums(algebra);
    for (std::size_t i = 0, count = past_the_window(sizeof(GatheredProduct)); i < count; ++i)
      sums.add(i % 3, factors[i % 5], factors[i % 7]);
    return residues(sums.first(3));
  }));
  CHECK(agree(test::ring_of(4096, 30, 2), [&](const Algebra& algebra) {
    Bytes fields(algebra.ring().n() / 8 * 59 + past_the_window(algebra.ring().n() / 8 * 59));
    Stream{test::seed(2)}.fill(fields);
    std::vector<ByteView> elements;
    for (std::size_t i = 0; i < past_the_window(algebra.ring().n() / 8 * 59); ++i)
      elements.push_back(ByteView(fields).subspan(i, algebra.ring().n() / 8 * 59));
    return residues(unpack_signed(algebra, elements, 59));
  }));
}

TEST_CASE("compact KP-ABE makes the reference back end's keys and ciphertexts, and opens them in a batch",
          "[kpabe]") {
  const std::size_t path = GENERATE(as<std::size_t>(), 64, 1088);
  const auto round_trip = [&](Backend& backend) {
    const test::CompactAuthority authority(path, backend, 1U << 20U);
    const test::CompactReader reader(authority, test::graph_of(0, {{{}, test::exactly({5})}}));
    const test::CompactFile first(authority.key, test::seed(3), test::list_of({5, 1}));
    const test::CompactFile second(authority.key, test::seed(4), test::list_of({5}, {test::tag("x")}, {1}));
    const auto opened = reader.decryptor.decrypt(std::array{first.view(), second.view()});
    CHECK((opened[0].valid && opened[0].seed.bytes == test::seed(3).bytes));
    CHECK((opened[1].valid && opened[1].seed.bytes == test::seed(4).bytes));
    CHECK(compact::decrypt(authority.master, second.view()).valid);
    return std::vector{authority.key.authority(), sha256(reader.edges), sha256(second.head),
                       sha256(second.wires)};
  };
  CHECK(round_trip(card()) == round_trip(reference()));
}

TEST_CASE("a batch of compact files in several slices has the CPU's bytes, and only a changed one fails",
          "[batch]") {
  // A real card takes the target's batch. The emulated one is small, so a few files make several slices.
  const bool is_large = card().slice_bytes() > std::size_t{16} << 20U;
  const std::size_t files = is_large ? 1024 : 21;
  const std::size_t wires = is_large ? 32 : 5;
  test::CompactBatch batch(card(), files, wires);
  test::CompactBatch expected(test::two_threads(), files, wires);
  batch.encrypt();
  expected.encrypt();
  CHECK(sha256(batch.bytes()) == sha256(expected.bytes()));

  batch.bytes().back() ^= 1U;
  const std::vector<compact::Decapsulated> opened = batch.decrypt();
  for (std::size_t i = 0; i + 1 < files; ++i)
    CHECK((opened[i].valid && opened[i].seed.bytes == test::seed(i).bytes));
  CHECK_FALSE(opened.back().valid);
}
