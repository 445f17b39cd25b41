// Every operation of every back end gives the reference back end's bits.
#include <algorithm>
#include <catch2/catch.hpp>
#include <functional>
#include <limits>

#include "backend/algebra.hpp"
#include "backend/open.hpp"
#include "conformance/suite/subjects.hpp"
#include "support/checks.hpp"

using namespace latcrypt;

namespace {

/// Everything that a job produced, hashed.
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

/// Random residues. The first element starts with the edge cases, and the last holds p - 1 everywhere.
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
    // The largest sum that lazy reduction meets, and more products than one launch may carry.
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
