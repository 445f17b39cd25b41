// Every operation of every back end gives the reference back end's bits.
#include <algorithm>
#include <array>
#include <catch2/catch.hpp>
#include <functional>
#include <limits>

#include "backend/algebra.hpp"
#include "backend/gather.hpp"
#include "backend/open.hpp"
#include "conformance/suite/subjects.hpp"
#include "support/checks.hpp"

using namespace latcrypt;

namespace {

/// Hashes everything that a job produced.
class Results {
 public:
  template <Form F>
  void add(const Polys<F>& polys) {
    add_words(residues(polys));
  }
  template <class Words>
  void add_words(const Words& words) {
    digests_ +=
        to_hex(sha256({reinterpret_cast<const std::uint8_t*>(words.data()), words.size() * sizeof words[0]}))
            .substr(0, 16) +
        " ";
  }
  [[nodiscard]] const std::string& digests() const { return digests_; }

 private:
  std::string digests_;
};

void check_same_bits(const std::function<void(const Algebra&, Results&)>& job) {
  const auto reference = open_reference(2);
  for (const Ring* ring : test::subjects().rings) {
    Results expected;
    job(Algebra(*reference, *ring), expected);
    for (const auto& backend : test::subjects().backends) {
      INFO(backend->hardware() << ", n = " << ring->n() << ", " << ring->primes().size() << " primes");
      Results actual;
      job(Algebra(*backend, *ring), actual);
      CHECK(actual.digests() == expected.digests());
    }
  }
}

Stream stream(std::string_view label) { return Coins(test::seed(7)).stream(label); }

/// Returns random residues. The first element starts with the edge cases, and the last holds p - 1
/// everywhere.
template <Form F>
Polys<F> input(const Algebra& algebra, std::string_view label, std::size_t count) {
  const Ring& ring = algebra.ring();
  static const auto reference = open_reference();
  auto words = residues(Algebra(*reference, ring).uniform(stream(label), count));
  const Batch host{&ring, words.data(), count};
  for (std::size_t j = 0; j < ring.primes().size(); ++j) {
    const std::uint32_t p = ring.primes()[j].p;
    std::ranges::copy(std::array{0U, 1U, p - 1, p / 2, p / 2 + 1, 64U, p - 64}, host.residues(0, j));
    if (count > 1) std::fill_n(host.residues(count - 1, j), ring.n(), p - 1);
  }
  Polys<F> polys = algebra.zeros<F>(count);
  algebra.backend().upload(polys.batch(), words);
  return polys;
}

Ntt slots(const Algebra& algebra, std::string_view label, std::size_t count) {
  return input<Form::ntt>(algebra, label, count);
}

Coeffs coeffs(const Algebra& algebra, std::string_view label, std::size_t count) {
  return input<Form::coeff>(algebra, label, count);
}

constexpr std::int64_t kLeast = std::numeric_limits<std::int64_t>::min();
constexpr std::int64_t kMost = std::numeric_limits<std::int64_t>::max();

}  // namespace

TEST_CASE("transforms") {
  check_same_bits([](const Algebra& algebra, Results& results) {
    results.add(to_ntt(coeffs(algebra, "a", 3)));
    results.add(to_coeff(slots(algebra, "a", 3)));
  });
}

TEST_CASE("sums, copies and fresh memory") {
  check_same_bits([](const Algebra& algebra, Results& results) {
    const Ntt a = slots(algebra, "a", 2);
    results.add(slots(algebra, "b", 2) + a);
    results.add(slots(algebra, "b", 2) - a);
    results.add(algebra.zeros<Form::ntt>(2));
    results.add(join<Form::ntt>({a[1], a}));
  });
}

TEST_CASE("matrix products") {
  check_same_bits([](const Algebra& algebra, Results& results) {
    const Ntt a = slots(algebra, "a", 19);
    const Ntt b = slots(algebra, "b", 19);
    results.add(dot(a, b));
    results.add(
        sum_of_products({{a.slice(0, 4), b.slice(0, 6), 2}, {a.slice(4, 6), b[7]}, {a[18], b.slice(1, 6)}}));
    // This is the largest sum that lazy reduction meets, with more products than one launch may carry.
    Ntt sum = slots(algebra, "c", 1);
    results.add(sum.add_products(std::vector<Factors>(algebra.ring().n() > 2048 ? 9 : 150, {a[18], b[18]})));
  });
}

TEST_CASE("sums of each number of products that is reduced at once") {
  check_same_bits([](const Algebra& algebra, Results& results) {
    if (algebra.ring().n() > 2048) return;
    const Ntt a = slots(algebra, "a", 2);
    for (std::size_t terms = 1; terms <= 8; ++terms) {
      for (const NttView factor : {a[0], a[1]})
        results.add(Ntt(a[1]).add_products(std::vector<Factors>(terms, {factor, a[1]})));
    }
  });
}

TEST_CASE("constant terms, which are those of the whole products") {
  check_same_bits([](const Algebra& algebra, Results& results) {
    const Ntt left = slots(algebra, "a", 3);
    const Ring& small = Ring::get(kMinDegree, algebra.ring().prime_values());
    for (const NttView right : {left[0], left[2]}) {
      const Coeffs constants = constant_terms(left, right, small);
      Bytes quick(Packing(small, 1).bytes(3));
      Bytes plain(quick.size());
      pack(quick, constants, {small, 1});
      pack(plain, to_coeff(left * right), {algebra.ring(), 1});
      CHECK(quick == plain);
      results.add(constants);
    }
  });
}

TEST_CASE("integer combinations") {
  check_same_bits([](const Algebra& algebra, Results& results) {
    const Coeffs in = coeffs(algebra, "a", 10);
    std::vector<std::int64_t> scalars{0, 1, -1, kLeast, kMost, 32767, -32767, 1LL << 32, 5, -1};
    scalars.resize(20, -1);
    for (const std::size_t length :
         {std::size_t{1}, std::size_t{7}, algebra.ring().n() - 3, algebra.ring().n()}) {
      results.add(combine(scalars, in, length));
    }
  });
}

TEST_CASE("gadget products") {
  check_same_bits([](const Algebra& algebra, Results& results) {
    for (const unsigned base_bits : {algebra.ring().n() <= 512 ? 1U : 7U, 10U}) {
      const Gadget gadget(algebra.ring(), base_bits);
      const std::size_t rows = base_bits == 10 ? 3 : 2;
      results.add(gadget_product(slots(algebra, "m", rows * gadget.k()), coeffs(algebra, "a", 2), gadget));
    }
  });
}

TEST_CASE("Horner chains") {
  check_same_bits([](const Algebra& algebra, Results& results) {
    const Gadget gadget(algebra.ring(), algebra.ring().n() <= 2048 ? 6 : 12);
    const Ntt terms = slots(algebra, "terms", std::size_t{2} * 3 * 2);
    const Ntt row = slots(algebra, "row", gadget.k());
    const Ntt factor = slots(algebra, "factor", 1);
    for (const std::size_t rows : {0U, 1U, 3U}) {
      const Ntt values = slots(algebra, "overwritten", 4);
      const Ntt probe = slots(algebra, "probe", 3 * gadget.k());
      const Ntt traces = slots(algebra, "traces", 6);
      algebra.backend().horner({&gadget, 2, 2, terms.batch(), row.batch(), values.batch(),
                                probe.slice(0, rows * gadget.k()).batch(), factor.batch(),
                                traces.slice(0, 2 * rows).batch()});
      results.add(values);
      results.add(traces);
    }
  });
}

TEST_CASE("samplers") {
  check_same_bits([](const Algebra& algebra, Results& results) {
    results.add(algebra.uniform(stream("u").at(0xffffffff), 2));
    for (const Noise noise : {Noise::binomial(), Noise::gaussian(kSigma), Noise::gaussian(0x1p20),
                              Noise::gaussian(0x1p33), Noise::gaussian(0x1p81)}) {
      results.add(algebra.noise(noise, stream("e").at(0xffffffff), 2));
      results.add(coeffs(algebra, "a", 2).add_noise(noise, stream("e"), algebra.ring().n() / 2 + 3));
    }
  });
}

TEST_CASE("noise on a few coefficients is the start of the noise on all") {
  for (const auto& backend : test::subjects().backends) {
    const Algebra algebra(*backend, *test::ring_of(64, 30, 2));
    for (const Noise noise : {Noise::binomial(), Noise::gaussian(kSigma), Noise::gaussian(0x1p41)}) {
      for (const std::size_t length : {1U, 6U, 15U}) {
        constexpr std::size_t kCount = 131;
        const Packing packing(algebra.ring(), length);
        Bytes few(packing.bytes(kCount));
        Bytes all(few.size());
        pack(few, coeffs(algebra, "a", kCount).add_noise(noise, stream("e"), length), packing);
        pack(all, coeffs(algebra, "a", kCount).add_noise(noise, stream("e")), packing);
        CHECK(same_bytes(few, all));
      }
    }
  }
}

TEST_CASE("integers in and out") {
  check_same_bits([](const Algebra& algebra, Results& results) {
    std::vector<std::int64_t> values{0, 1, -1, kLeast, kMost, 1LL << 32, -(1LL << 32), 12345, -77, 3};
    results.add(algebra.embed(values, 2));
    values.resize(2 * algebra.ring().n(), -5);
    results.add(coeffs(algebra, "a", 2).add_integers(values, algebra.ring().q_over(1001)));
    for (const std::uint64_t modulus : {2ULL, 100481ULL, 1ULL << 62U}) {
      results.add_words(round_to(modulus, coeffs(algebra, "a", 2), modulus == 2 ? 7 : algebra.ring().n()));
    }
  });
}

TEST_CASE("packing") {
  check_same_bits([](const Algebra& algebra, Results& results) {
    const Ring& ring = algebra.ring();
    std::vector<Packing> packings{Packing(ring), {ring, 1}, {ring, ring.n() - 1}};
    if (ring.narrow())
      packings.insert(packings.end(),
                      {{ring, ring.n(), 15}, {ring, 5, 1}, {ring, ring.n(), 1}, {ring, ring.n(), 4}});
    for (const Packing& packing : packings) {
      Bytes bytes(packing.bytes(3), 0xff);
      pack(bytes, coeffs(algebra, "a", 3), packing);
      results.add_words(bytes);
      results.add(algebra.unpack<Form::coeff>(bytes, packing));

      const Buffer fast = algebra.backend().allocate_host(bytes.size());
      pack(fast.bytes(), coeffs(algebra, "a", 3), packing);
      CHECK(same_bytes(fast.bytes(), bytes));
      results.add(algebra.unpack<Form::coeff>(fast.bytes(), packing));
    }
  });
}

TEST_CASE("unpacking refuses a field one too large, and padding that is not zero") {
  for (const auto& backend : test::subjects().backends) {
    for (const Ring* ring : test::subjects().rings) {
      const auto refused = [&](const Packing& packing, std::uint64_t last_run) {
        Bytes bytes(packing.bytes(2));
        const std::size_t size = packing.run_bytes(packing.runs() - 1);
        for (std::size_t i = 0; i < size; ++i) bytes[bytes.size() - size + i] = (last_run >> (8 * i)) & 0xff;
        return test::failure_of([&] {
                 return Algebra(*backend, *ring).unpack<Form::coeff>(bytes, packing);
               }) == Cause::damaged;
      };
      for (const Packing packing : {Packing(*ring, 1), Packing(*ring, 1, ring->narrow() ? 1 : 0)}) {
        const std::size_t run = packing.runs() - 1;
        CHECK_FALSE(refused(packing, packing.largest(run)));
        CHECK(refused(packing, packing.largest(run) + 1));
        CHECK(refused(packing, std::uint64_t{1} << packing.field_bits(run)));
      }
    }
  }
}

TEST_CASE("unpacking finds a field that is too large at any place of a long run") {
  for (const auto& backend : test::subjects().backends) {
    const Algebra algebra(*backend, *test::ring_of(64, 28, 2));
    for (const Packing packing : {Packing(algebra.ring()), Packing(algebra.ring(), 64, 8)}) {
      const unsigned bits = packing.field_bits(0);
      const auto refused = [&](std::size_t place, std::uint64_t field) {
        Bytes bytes(packing.bytes());
        for (std::size_t bit = 0, at = place * bits; bit < bits; ++bit, ++at)
          bytes[at / 8] |= static_cast<std::uint8_t>(((field >> bit) & 1U) << (at % 8));
        return test::failure_of([&] { return algebra.unpack<Form::coeff>(bytes, packing); }) ==
               Cause::damaged;
      };
      for (const std::size_t place : {0U, 1U, 15U, 16U, 37U, 63U}) {
        CHECK_FALSE(refused(place, packing.largest(0)));
        CHECK_FALSE(refused(place, (std::uint64_t{1} << (bits - 1)) - 1));
        CHECK(refused(place, packing.largest(0) + 1));
        CHECK(refused(place, std::uint64_t{0xffffff} << (bits - 24)));
      }
    }
  }
}

namespace {

/// These are the rings of kpabe-compact, whose primes differ widely in size.
const Ring& lopsided_ring(std::size_t set) {
  const std::vector<std::uint32_t> primes[] = {{858898433, 40961}, {1073692673, 65537}, {1041166337, 270337}};
  return Ring::get(2048, primes[set]);
}

std::vector<Stream> unrelated_streams() {
  return {stream("a").at(0xffffffff), stream("b"), stream("a").at(1ULL << 40U)};
}

}  // namespace

TEST_CASE("hashing to the ring follows its definition, also where words are rejected") {
  // With the first primes, one word in 26 is rejected, and a few slots need a third.
  const Ring& ring =
      *GENERATE(&Ring::get(2048, {858898433, 1041166337}), &lopsided_ring(2), &Ring::get(8, {7681, 12289}));
  const std::vector<Stream> streams = unrelated_streams();
  const Uint128 q = ring.narrow_q();
  Secret<std::uint32_t> expected(streams.size() * ring.words());
  std::uint32_t last_part = 0;
  for (std::size_t slot = 0; slot < streams.size() * ring.n(); ++slot) {
    const std::size_t i = slot % ring.n();
    for (std::uint32_t part = 0;; last_part = std::max(last_part, ++part)) {
      std::array<std::uint64_t, 8> block{};
      streams[slot / ring.n()].fill({reinterpret_cast<std::uint8_t*>(block.data()), sizeof block}, part,
                                    static_cast<std::uint32_t>(i / 8));
      const Uint128 scaled = block[i % 8] * q;
      if (static_cast<std::uint64_t>(scaled) < (Uint128{1} << 64U) % q) continue;
      expected[2 * slot - i] = static_cast<std::uint32_t>((scaled >> 64U) / ring.primes()[1].p);
      expected[2 * slot - i + ring.n()] = static_cast<std::uint32_t>((scaled >> 64U) % ring.primes()[1].p);
      break;
    }
  }
  if (ring.log_q() == 60) CHECK(last_part >= 2);
  for (const auto& backend : test::subjects().backends) {
    const Algebra algebra(*backend, ring);
    CHECK((residues(hash_to_ring(algebra, streams)) == expected));
    const Ntt by_default = algebra.zeros<Form::ntt>(streams.size());
    backend->Backend::hash_to_ring(by_default.batch(), streams);
    CHECK((residues(by_default) == expected));
  }
}

TEST_CASE("noise from a stream for each element is that of one element at a time") {
  check_same_bits([](const Algebra& algebra, Results& results) {
    if (algebra.ring().n() > 2048) return;
    for (const Noise noise : {Noise::binomial(), Noise::gaussian(0x1p33)}) {
      const std::size_t length = algebra.ring().n() / 2 + 3;
      const Coeffs together = with_noise(coeffs(algebra, "a", 3), noise, unrelated_streams(), length);
      const Coeffs apart = coeffs(algebra, "a", 3);
      algebra.backend().Backend::add_noise_each(apart.batch(), noise, unrelated_streams(), length);
      CHECK((residues(together) == residues(apart)));
      results.add(together);
    }
  });
}

TEST_CASE("gathered sums are those of adjacent elements") {
  check_same_bits([](const Algebra& algebra, Results& results) {
    if (algebra.ring().n() > 2048) return;
    const Ntt a = slots(algebra, "a", 11);
    const Ntt b = slots(algebra, "b", 11);
    const Ntt start = slots(algebra, "c", 5);
    Sums<Form::ntt> sums(algebra);
    for (std::size_t i = 0; i < a.size(); ++i) sums.add(3, a[i], b[i]);
    sums.add(1, a[10], a[10]);
    sums.add(1, b[10]);
    Ntt gathered(start);
    sums.add_to(gathered);
    const Ntt plain = join<Form::ntt>(
        {start[0], a[10] * a[10] + b[10] + start[1], start[2], dot(a, b) + start[3], start[4]});
    CHECK((residues(gathered) == residues(plain)));
    results.add(gathered);

    const Ntt by_default = algebra.zeros<Form::ntt>(2);
    const GatheredProduct product{1, a[2].batch().words, b[3].batch().words};
    algebra.backend().Backend::multiply_gathered(by_default.batch(), {&product, 1});
    CHECK((residues(by_default[1]) == residues(a[2] * b[3])));
  });
}

TEST_CASE("signed fields of every width unpack to their values") {
  const Ring& ring = Ring::get(64, {858898433, 40961});
  for (unsigned bits = 2; bits <= 60; ++bits) {
    CAPTURE(bits);
    Bytes bytes(2 * ring.n() / 8 * bits);
    stream("fields").at(bits).fill(bytes);
    std::fill_n(bytes.begin(), 8, 0);
    std::fill_n(bytes.rbegin(), 8, 0xff);
    std::vector<std::int64_t> values(2 * ring.n(), -(std::int64_t{1} << (bits - 1)));
    for (std::size_t bit = 0; bit < 8 * bytes.size(); ++bit)
      values[bit / bits] += std::int64_t{(bytes[bit / 8] >> (bit % 8)) & 1} << (bit % bits);
    const std::array halves{ByteView(bytes).first(bytes.size() / 2), ByteView(bytes).last(bytes.size() / 2)};
    for (const auto& backend : test::subjects().backends) {
      const Algebra algebra(*backend, ring);
      const auto expected = residues(algebra.embed(values, 2));
      CHECK((residues(unpack_signed(algebra, halves, bits)) == expected));
      const Coeffs by_default = algebra.zeros<Form::coeff>(2);
      backend->Backend::unpack_signed(by_default.batch(), bytes, bits);
      CHECK((residues(by_default) == expected));
    }
  }
}

TEST_CASE("rounding to every width gives the nearest multiple, and any bytes unpack alike") {
  const auto reference = open_reference();
  const Ring& ring = Ring::get(64, lopsided_ring(GENERATE(0U, 2U)).prime_values());
  const auto q = static_cast<std::int64_t>(ring.narrow_q());
  for (unsigned dropped = 0; dropped < 34; ++dropped) {
    CAPTURE(dropped);
    const Packing packing = Packing::rounded(ring, ring.n(), dropped);
    Secret<std::int64_t> nearest = lift(coeffs({*reference, ring}, "a", 2));
    for (std::int64_t& c : nearest)
      c = ((c + q) % q + (std::int64_t{1} << dropped >> 1)) >> dropped << dropped;
    Bytes expected(packing.bytes(2));
    pack(expected, coeffs({*reference, ring}, "a", 2), packing);
    const Bytes too_large(packing.bytes(), 0xff);
    const std::array wild{ByteView(too_large)};
    for (const auto& backend : test::subjects().backends) {
      const Algebra algebra(*backend, ring);
      Bytes bytes(expected.size());
      pack(bytes, coeffs(algebra, "a", 2), packing);
      CHECK(same_bytes(bytes, expected));
      CHECK((residues(algebra.unpack<Form::coeff>(bytes, packing)) == residues(algebra.embed(nearest, 2))));
      const std::vector all_ones(ring.n(), ((std::int64_t{1} << packing.field_bits(0)) - 1) << dropped);
      CHECK((residues(unpack_unchecked(algebra, wild, packing)) == residues(algebra.embed(all_ones, 1))));
    }
  }
}
