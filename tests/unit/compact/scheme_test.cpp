// These tests encrypt and decrypt with real keys.
#include <algorithm>
#include <atomic>
#include <catch2/catch.hpp>
#include <cmath>
#include <set>
#include <string>

#include "lattice/short_vector.hpp"
#include "support/covariance.hpp"
#include "support/diagrams.hpp"
#include "unit/compact/fixtures.hpp"

using namespace latcrypt;
using namespace latcrypt::compact;
using namespace latcrypt::test;

TEST_CASE("the parameter sets have their published sizes and margins") {
  const auto [path, wire, head, edge, margin] = GENERATE(
      table<std::size_t, std::size_t, std::size_t, std::size_t, double>({{64, 7936, 19872, 18688, 20.0},
                                                                         {256, 8448, 20928, 19200, 18.3},
                                                                         {1088, 9472, 23296, 20736, 18.0}}));
  const Params params = Params::named(path);
  CHECK(params.wire_bytes() == wire);
  CHECK(params.head_bytes() == head);
  CHECK(params.edge_bytes() == edge);
  CHECK(params.margin() == Approx(margin).margin(0.05));
  CHECK(params.margin() >= 18);
  CHECK(std::ldexp(0.5, static_cast<int>(params.wide_bits())) > 8.25 * params.widths().wide);
  CHECK(std::ldexp(0.5, static_cast<int>(params.narrow_bits())) > 9 * params.widths().narrow);
  CHECK(Params::for_schema(path - 24) == params);
  CHECK(failure_of([path = path] { return Params::named(path - 1); }) == Cause::damaged);
}

TEST_CASE("a key opens the files that one of its branches accepts, unless it is revoked") {
  const CompactAuthority authority(GENERATE(as<std::size_t>(), 64, 256, 1088));
  const CompactReader reader(
      authority, graph_of(7, {{{{text(0, "a"), text(0, "b")}}, at_least({13, 14})}, {{{tag("audit")}}, {}}}));
  const auto opens = [&](WireList list) {
    const CompactFile file(authority.key, seed(5), std::move(list));
    const bool opened = reader.opens(file, seed(5));
    CHECK(reader.graph.find_path(file.list, file.sent).has_value() == opened);
    CHECK(reader.opens(file.keeping(reader.graph.usable(file.list)), seed(5)) == opened);
    const Decapsulated by_master = decrypt(authority.master, file.view());
    CHECK(by_master.valid);
    CHECK(by_master.seed.bytes == seed(5).bytes);
    return opened;
  };
  CHECK(opens(list_of({13, 15, 2}, {text(0, "b"), tag("old")})));
  CHECK(opens(list_of({0, 0, 0}, {tag("audit"), tag("old")}, {6, 90})));
  CHECK_FALSE(opens(list_of({13, 13, 2}, {text(0, "b")})));
  CHECK_FALSE(opens(list_of({13, 15, 2}, {text(0, "c"), text(1, "a")})));
  CHECK_FALSE(opens(list_of({13, 15, 2}, {text(0, "a"), tag("audit")}, {7})));
}

namespace {

/// Most tests share one authority, and a reader of the files whose first two wires are 5 and 6.
struct SharedKeys {
  CompactAuthority authority;
  CompactReader reader{authority, graph_of(0, {{{}, exactly({5, 6})}})};
};

const SharedKeys& shared_keys() {
  static const SharedKeys keys;
  return keys;
}

PackedEdge<ByteView> edge_of(const CompactReader& reader, std::size_t number) {
  const Params& params = shared_keys().authority.params;
  return {params, record(ByteView(reader.edges), params.edge_bytes(), number)};
}

/// Returns copies of a file of four wires, with the lowest bit of one element flipped in each. Decoding alone
/// would notice none.
std::vector<CompactFile> nudged(const Params& params, const CompactFile& file) {
  std::vector<CompactFile> copies(7, file);
  PackedHead<ByteSpan>(params, copies[0].head).a_s[0] ^= 1U;
  PackedHead<ByteSpan>(params, copies[1].head).a_prime_s[0] ^= 1U;
  PackedHead<ByteSpan>(params, copies[2].head).u_s[0] ^= 1U;
  for (std::size_t i = 0; i < 4; ++i) copies[3 + i].wires[i * params.wire_bytes()] ^= 1U;
  return copies;
}

}  // namespace

TEST_CASE("rule 2: each key has fresh labels, so the edges of two keys make no path") {
  const auto& [authority, first] = shared_keys();
  const CompactReader second(authority, first.graph, 2);
  const CompactFile file(authority.key, seed(5), list_of({5, 6}));
  CHECK(first.opens(file, seed(5)));
  CHECK(second.opens(file, seed(5)));

  const std::size_t size = authority.params.edge_bytes();
  SecretBytes pooled = first.edges;
  std::copy_n(second.edges.rbegin(), size, pooled.rbegin());
  const Decapsulated result = Decryptor(authority.key, first.graph, ByteView(pooled)).decrypt(file.view());
  CHECK_FALSE(result.valid);
  CHECK(result.seed.bytes != seed(5).bytes);
}

TEST_CASE("rule 2: each node has its own label, so a holder can skip no test and cross to no other branch") {
  const CompactAuthority& authority = shared_keys().authority;
  const CompactReader reader(authority, graph_of(0, {{{}, exactly({5, 6})}, {{{tag("x")}, {tag("y")}}, {}}}));
  const std::span<const Edge> edges = reader.graph.edges();
  const auto number_of = [&](const Wire& wire) {
    return static_cast<std::size_t>(std::ranges::find(edges, wire, &Edge::wire) - edges.begin());
  };
  // A cheat follows a graph of his own, whose edges are the key's first ones with those wires. So each of
  // these paths starts in the first branch.
  const auto opens_along = [&](const std::vector<Wire>& path, const WireList& list) {
    std::vector<Edge> own;
    for (const Wire& wire : holder_edges(0)) own.push_back({kStart, wire, 2});
    for (NodeNumber i = 0; i < path.size(); ++i)
      own.push_back({2 + i, path[i], i + 1 == path.size() ? kAccepting : 3 + i});
    const Graph shortcut(own, 0);
    const Decryptor decryptor(authority.key, shortcut, [&](std::size_t edge) {
      return record(ByteView(reader.edges), authority.params.edge_bytes(),
                    number_of(shortcut.edges()[edge].wire));
    });
    const CompactFile file(authority.key, seed(5), list);
    REQUIRE(shortcut.find_path(file.list, file.sent));
    return decryptor.decrypt(file.view()).seed.bytes == seed(5).bytes;
  };
  CHECK(opens_along({Wire::schema(0, 5), Wire::schema(1, 6)}, list_of({5, 6})));
  CHECK_FALSE(opens_along({Wire::schema(1, 6)}, list_of({4, 6})));
  CHECK_FALSE(opens_along({Wire::schema(0, 5), tag("y")}, list_of({5, 7}, {tag("y")})));
}

TEST_CASE("rule 3: with the same fresh bytes, no two edges of different graphs share coins") {
  const auto& [authority, reader] = shared_keys();
  const CompactReader other_wire(authority, graph_of(0, {{{}, exactly({5, 7})}}));
  // The factor of H(wire) comes straight from the coins, whatever the target is.
  std::set<Digest> factors;
  for (const CompactReader* key : {&reader, &other_wire}) {
    for (std::size_t i = 0; i < key->graph.edges().size(); ++i) factors.insert(sha256(edge_of(*key, i).wire));
  }
  CHECK(factors.size() == 2 * reader.graph.edges().size());

  // The perturbation is most of the factor of a, so a shared one would make two factors alike.
  const auto wide = [&authority = authority](const CompactReader& key, std::size_t edge) {
    return lattice::unpack_signed(edge_of(key, edge).a, authority.params.wide_bits());
  };
  for (const auto& other : {wide(other_wire, 0), wide(reader, 1)}) {
    std::vector<std::int64_t> difference = wide(reader, 0);
    std::ranges::transform(difference, other, difference.begin(), std::minus<>());
    CHECK(root_mean_square(difference) ==
          Approx(std::sqrt(2) * authority.params.widths().wide).epsilon(0.06));
  }

  // Two graphs may also have the same wires in the same order, and differ only in their nodes.
  const auto with_nodes = [&authority = authority](NodeNumber target) {
    std::vector<Edge> edges{
        {2, Wire::schema(0, 1), 3}, {2, Wire::schema(0, 2), target}, {3, tag("x"), kAccepting}};
    for (const Wire& wire : holder_edges(0)) edges.push_back({kStart, wire, 2});
    const CompactReader key(authority, Graph(edges, 0));
    return sha256(edge_of(key, 0).wire);
  };
  CHECK(with_nodes(3) != with_nodes(kAccepting));
}

TEST_CASE("rule 4: one seed gives another s for any other list") {
  const CompactAuthority& authority = shared_keys().authority;
  const Algebra& algebra = authority.key.algebra();
  std::set<Secret<std::int64_t>> secrets;
  for (const WireList& list : {list_of({5, 6}), list_of({5, 7}), list_of({5, 6, 0}),
                               list_of({5, 6}, {tag("x")}), list_of({5, 6}, {}, {1})}) {
    const CompactFile file(authority.key, seed(5), list);
    const PackedHead<ByteView> head(authority.params, file.head);
    const Secret<std::int64_t> s = lift(authority.master.trapdoor().invert(
        to_ntt(algebra.unpack<Form::coeff>(head.a_s, authority.params.a_packing())),
        to_ntt(algebra.unpack<Form::coeff>(head.a_prime_s, authority.params.wire_packing()))));
    CHECK(root_mean_square(s) == Approx(kSigma).epsilon(0.06));
    secrets.insert(s);
  }
  CHECK(secrets.size() == 5);
}

TEST_CASE("rule 5: a reader checks every byte that it was sent, and the whole list") {
  const auto& [authority, reader] = shared_keys();
  const CompactFile file(authority.key, seed(5), list_of({5, 6, 7}));
  for (const CompactFile& copy : nudged(authority.params, file)) {
    const Decapsulated result = reader.decryptor.decrypt(copy.view());
    CHECK(result.seed.bytes == seed(5).bytes);
    CHECK_FALSE(result.valid);
  }

  CompactFile small = file.keeping(reader.graph.usable(file.list));
  CHECK(small.sent == Sent{true, true, false, true});
  CHECK(reader.opens(small, seed(5)));
  small.list = list_of({5, 6, 8});
  CHECK_FALSE(reader.opens(small, seed(5)));
  CHECK_FALSE(reader.opens(file.keeping({true, false, true, true}), seed(5)));

  CompactFile out_of_range = file;
  std::ranges::fill(out_of_range.wires, 0xff);
  std::ranges::fill(out_of_range.head, 0xff);
  CHECK_FALSE(reader.decryptor.decrypt(out_of_range.view()).valid);

  for (const Sent& sent : {Sent(3, true), Sent(5, true), Sent{true, true, false, true}}) {
    CHECK(failure_of([&, &reader = reader] {
            return reader.decryptor.decrypt(Ciphertext{&file.list, sent, file.head, file.wires});
          }) == Cause::damaged);
  }
}

TEST_CASE("rule 5: another encoding of the same coefficient is not valid") {
  const auto& [authority, reader] = shared_keys();
  const Packing packing = authority.params.u_packing();
  const std::uint64_t q = authority.params.ring().narrow_q();
  const unsigned bits = packing.field_bits(0);
  // About one file in 45 has a field with room for its value plus q.
  for (std::uint64_t attempt = 0;; ++attempt) {
    CompactFile file(authority.key, seed(attempt), list_of({5, 6}));
    const ByteSpan u_s = PackedHead<ByteSpan>(authority.params, file.head).u_s;
    std::vector<std::int64_t> fields = lattice::unpack_signed(u_s, bits);
    *std::ranges::min_element(fields) += static_cast<std::int64_t>(q);
    if (!lattice::fits(fields, bits)) continue;
    lattice::pack_signed(u_s, fields, bits);
    const Decapsulated result = reader.decryptor.decrypt(file.view());
    CHECK(result.seed.bytes == seed(attempt).bytes);
    CHECK_FALSE(result.valid);
    break;
  }
}

TEST_CASE("rule 6: the master key makes the exact check too") {
  const CompactAuthority& authority = shared_keys().authority;
  const CompactFile file(authority.key, seed(5), list_of({1, 2, 3}));
  CHECK(decrypt(authority.master, file.keeping(Sent(4, false)).view()).valid);
  for (const CompactFile& copy : nudged(authority.params, file)) {
    const Decapsulated result = decrypt(authority.master, copy.view());
    CHECK(result.seed.bytes == seed(5).bytes);
    CHECK_FALSE(result.valid);
  }
  CHECK(failure_of([&] { return MasterKey(authority.key, seed(1)); }) == Cause::damaged);
}

TEST_CASE("rule 7: appended wires disturb no key, and no path may be longer than the parameters'") {
  const auto& [authority, old_reader] = shared_keys();
  const CompactReader new_reader(authority, graph_of(1, {{{}, exactly({5, 6, 0})}}));
  const CompactFile old_file(authority.key, seed(5), list_of({5, 6}));
  const CompactFile new_file(authority.key, seed(5), list_of({5, 6, 0}));
  CHECK(old_reader.opens(new_file, seed(5)));
  CHECK(new_reader.opens(new_file, seed(5)));
  CHECK_FALSE(new_reader.opens(old_file, seed(5)));

  const Graph too_long = graph_of(0, {{{{tag("x")}}, exactly(policy::WireValues(63, 1))}});
  CHECK(failure_of([&, &authority = authority] { return keygen(authority.master, too_long, seed(1)); }) ==
        Cause::request);
  CHECK(failure_of([&, &authority = authority] {
          return Decryptor(authority.key, too_long, EdgeSource());
        }) == Cause::request);
  CHECK(Params::for_schema(41).path() == 256);
  CHECK(failure_of([] { return Params::for_schema(1065); }) == Cause::request);
}

TEST_CASE("the noise on the longest path follows the formula, and the keys have their widths") {
  const CompactAuthority authority(GENERATE(as<std::size_t>(), 64, 256, 1088));
  const Params& params = authority.params;
  const policy::WireValues values(params.path() - 1, 9);
  const CompactReader reader(authority, graph_of(0, {{{}, exactly(values)}}));
  REQUIRE(reader.graph.longest_path() == params.path());

  std::vector<std::int64_t> noise;
  for (std::uint64_t i = 0; i < 4; ++i) {
    const CompactFile file(authority.key, seed(i), list_of(values));
    const Ciphertext view = file.view();
    const auto all =
        lift(reader.decryptor.phases({&view, 1}) - authority.key.algebra().encode(seed(i).bytes));
    noise.insert(noise.end(), all.begin(), all.begin() + 8 * Seed::kSize);
    if (i == 0) CHECK(reader.opens(file, seed(i)));
  }
  CHECK(params.ring().q() / 4 / root_mean_square(noise) == Approx(params.margin()).epsilon(0.08));

  const PackedEdge edge(params, record(ByteView(reader.edges), params.edge_bytes(), 30));
  const auto width = [](ByteView bytes, unsigned bits) {
    return root_mean_square(lattice::unpack_signed(bytes, bits));
  };
  CHECK(width(edge.a, params.wide_bits()) == Approx(params.widths().wide).epsilon(0.06));
  CHECK(width(edge.a_prime, params.narrow_bits()) == Approx(params.widths().narrow).epsilon(0.06));
  CHECK(width(edge.wire, params.narrow_bits()) == Approx(params.widths().narrow).epsilon(0.06));
}

TEST_CASE("batches and caches change no byte and no verdict") {
  const auto& [plain, plain_reader] = shared_keys();
  // The first limit is passed again and again, and the second never.
  const std::size_t cache_bytes = GENERATE(as<std::size_t>(), 160000, 1 << 22);
  const CompactAuthority cached(64, two_threads(), cache_bytes);
  const Decryptor decryptor(cached.key, plain_reader.graph, ByteView(plain_reader.edges), cache_bytes);

  std::vector<CompactFile> files;
  for (std::uint8_t i = 0; i < 24; ++i)
    files.emplace_back(
        plain.key, seed(i),
        list_of({5, static_cast<std::uint8_t>(i % 5 == 4 ? 7 : 6)}, {tag(std::to_string(i))}, {i % 3U + 1}));
  std::vector<CompactFile> again = files;
  std::vector<Encryption> batch;
  for (CompactFile& file : again) {
    std::ranges::fill(file.head, 0);
    std::ranges::fill(file.wires, 0);
    batch.push_back({seed(batch.size()), &file.list, file.head, file.wires});
  }
  encrypt(cached.key, batch);
  files[2].wires.back() ^= 1U;

  std::vector<Ciphertext> views;
  views.reserve(files.size());
  for (const CompactFile& file : files) views.push_back(file.view());
  const std::vector<Decapsulated> results = decryptor.decrypt(views);
  for (std::size_t i = 0; i < files.size(); ++i) {
    CAPTURE(i);
    CHECK((again[i].head == files[i].head && again[i].wires == files[i].wires) == (i != 2));
    CHECK(results[i].valid == (i != 2 && i % 5 != 4));
    if (results[i].valid) CHECK(results[i].seed.bytes == seed(i).bytes);
  }
}

TEST_CASE("decryption reads only the edges of its path, and with a cache only once") {
  const auto& [authority, reader] = shared_keys();
  std::atomic<std::size_t> reads = 0;
  const EdgeSource counted = [&reads, &reader = reader,
                              size = authority.params.edge_bytes()](std::size_t edge) {
    ++reads;
    return record(ByteView(reader.edges), size, edge);
  };
  const Decryptor decryptor(authority.key, reader.graph, counted, 1U << 20U);
  const CompactFile file(authority.key, seed(5), list_of({5, 6}));
  CHECK(decryptor.decrypt(file.view()).valid);
  CHECK(decryptor.decrypt(file.view()).valid);
  CHECK(reads == 3);
}
