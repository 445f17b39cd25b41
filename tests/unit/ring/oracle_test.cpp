// These tests compare the host back ends with GMP, which shares no code with them.
#include <gmpxx.h>

#include <catch2/catch.hpp>

#include "backend/algebra.hpp"
#include "backend/open.hpp"
#include "support/checks.hpp"

using namespace latcrypt;

namespace {

using Big = std::vector<mpz_class>;

mpz_class modulus_of(const Ring& ring) {
  mpz_class q = 1;
  for (const Prime& prime : ring.primes()) q *= prime.p;
  return q;
}

mpz_class modulo(const mpz_class& x, const mpz_class& q) { return (x % q + q) % q; }

/// Returns the coefficients in [0, q), by the Chinese remainder theorem.
Big coefficients(CoeffsView element) {
  const Ring& ring = element.ring();
  const mpz_class q = modulus_of(ring);
  const auto words = residues(element);
  Big values(ring.n());
  for (std::size_t j = 0; j < ring.primes().size(); ++j) {
    const mpz_class p = ring.primes()[j].p;
    const mpz_class others = q / p;
    mpz_class inverse;
    mpz_invert(inverse.get_mpz_t(), others.get_mpz_t(), p.get_mpz_t());
    for (std::size_t i = 0; i < ring.n(); ++i)
      values[i] = (values[i] + others * inverse * words[j * ring.n() + i]) % q;
  }
  return values;
}

/// Returns the product modulo x^n + 1 and q, by Kronecker's substitution.
Big product(const Big& a, const Big& b, const mpz_class& q) {
  const std::size_t n = a.size();
  const std::size_t limbs = 2 * mpz_size(q.get_mpz_t()) + 1;
  const auto substitute = [&](const Big& values) {
    std::vector<std::uint64_t> words(n * limbs);
    for (std::size_t i = 0; i < n; ++i)
      mpz_export(&words[i * limbs], nullptr, -1, 8, 0, 0, values[i].get_mpz_t());
    mpz_class whole;
    mpz_import(whole.get_mpz_t(), words.size(), -1, 8, 0, 0, words.data());
    return whole;
  };
  std::vector<std::uint64_t> words(2 * n * limbs);
  mpz_export(words.data(), nullptr, -1, 8, 0, 0, mpz_class(substitute(a) * substitute(b)).get_mpz_t());
  Big values(2 * n);
  for (std::size_t i = 0; i < 2 * n; ++i)
    mpz_import(values[i].get_mpz_t(), limbs, -1, 8, 0, 0, &words[i * limbs]);
  for (std::size_t i = 0; i < n; ++i) values[i] = modulo(values[i] - values[n + i], q);
  values.resize(n);
  return values;
}

Coeffs random_element(const Algebra& algebra, std::string_view label) {
  return to_coeff(algebra.uniform(Coins(test::seed(1)).stream(label), 1));
}

const Ring& ring_of(std::size_t n, unsigned bits, std::size_t count) {
  return Ring::get(n, transform_primes(n, bits, count));
}

}  // namespace

TEST_CASE("ring products agree with GMP on every instruction set") {
  for (const std::string& name : instruction_sets()) {
    const auto backend = open_cpu(1, name);
    for (std::size_t n = kMinDegree; n <= kMaxDegree; n *= 2) {
      INFO(name << ", n = " << n);
      const Algebra algebra(*backend, ring_of(n, n == 1024 ? 24 : 30, n == 4096 ? 5 : 2));
      Coeffs a = random_element(algebra, "a");
      Coeffs b = random_element(algebra, "b");
      const Big expected = product(coefficients(a), coefficients(b), modulus_of(algebra.ring()));
      const bool agree = coefficients(to_coeff(to_ntt(std::move(a)) * to_ntt(std::move(b)))) == expected;
      CHECK(agree);
    }
  }
}

TEST_CASE("rounding, lifting and rounded packing agree with GMP") {
  const auto backend = open_cpu(1);
  for (const std::size_t primes : {1U, 2U, 5U, 16U}) {
    const Algebra algebra(*backend, ring_of(64, 30, primes));
    const mpz_class q = modulus_of(algebra.ring());
    const Coeffs element = random_element(algebra, "a");
    const Big x = coefficients(element);
    for (const std::uint64_t modulus : {2UL, 100481UL, (1UL << 62U) - 1}) {
      const auto rounded = round_to(modulus, element, 64);
      for (std::size_t i = 0; i < x.size(); ++i)
        REQUIRE(rounded[i] == (2 * x[i] * modulus + q) / (2 * q) % modulus);
    }
    if (!algebra.ring().narrow()) continue;

    const auto lifted = lift(element);
    const Packing packing(algebra.ring(), 64, 9);
    Bytes bytes(packing.bytes());
    pack(bytes, element, packing);
    const Big sent = coefficients(algebra.unpack<Form::coeff>(bytes, packing));
    for (std::size_t i = 0; i < x.size(); ++i) {
      REQUIRE(lifted[i] == (2 * x[i] > q ? mpz_class(x[i] - q) : x[i]));
      REQUIRE(sent[i] == (x[i] + 256) / 512 * 512 % q);
    }
  }
}

TEST_CASE("digits rebuild their residue, are small, and have mean zero") {
  const Ring& ring = Ring::get(8, {7681, 12289});
  for (unsigned base_bits = 1; base_bits <= 12; ++base_bits) {
    const Gadget gadget(ring, base_bits);
    std::vector<std::vector<std::int64_t>> rebuilt{std::vector<std::int64_t>(7681),
                                                   std::vector<std::int64_t>(12289)};
    for (const Digit& digit : gadget.digits()) {
      std::int64_t sum = 0;
      std::int32_t largest = 0;
      for (std::uint32_t residue = 0; residue < digit.p; ++residue) {
        sum += digit.of(residue);
        largest = std::max(largest, digit.of(residue));
        rebuilt[digit.prime][residue] += std::int64_t{digit.of(residue)} * (1 << digit.shift);
      }
      CHECK(sum == 0);
      CHECK(largest <= static_cast<std::int32_t>(gadget.base() / 2 + 1));
    }
    for (const auto& values : rebuilt) {
      const auto p = static_cast<std::int64_t>(values.size());
      std::int64_t residue = 0;
      CHECK(std::ranges::all_of(values, [&](std::int64_t value) { return (value + p) % p == residue++; }));
    }
  }
}

TEST_CASE("G times the digits of an element is the element") {
  const auto backend = open_cpu(1);
  const Algebra algebra(*backend, ring_of(512, 30, 3));
  const Gadget gadget(algebra.ring(), 7);
  const Coeffs element = random_element(algebra, "a");
  CHECK(residues(to_coeff(gadget_product(algebra.gadget_row(gadget), element, gadget))) == residues(element));
}

TEST_CASE("a Horner chain is its gadget products, one after another") {
  const auto backend = open_cpu(1);
  const Algebra algebra(*backend, Ring::get(512, {1073479681, 268369921, 12289}));
  const Gadget gadget(algebra.ring(), GENERATE(2U, 7U, 13U));
  const std::size_t steps = GENERATE(0U, 1U, 4U);
  const auto random = [&](std::string_view label, std::size_t count) {
    return algebra.uniform(Coins(test::seed(5)).stream(label), count);
  };
  const Ntt terms = random("terms", steps + 1);
  const Ntt row = random("row", gadget.k());
  const Ntt probe = random("probe", 2 * gadget.k());
  const Ntt factor = random("factor", 1);

  Ntt h(terms[steps]);
  Ntt trace = algebra.zeros<Form::ntt>(2);
  for (std::size_t t = steps; t-- > 0;) {
    const Coeffs negated = to_coeff(algebra.zeros<Form::ntt>(1) - h);
    h = gadget_product(row, negated, gadget) + terms[t];
    trace = gadget_product(probe, negated, gadget) + trace * factor;
  }

  const Ntt value = algebra.zeros<Form::ntt>(1);
  const Ntt traces = algebra.zeros<Form::ntt>(2);
  backend->horner({&gadget, steps, 1, terms.batch(), row.batch(), value.batch(), probe.batch(),
                   factor.batch(), traces.batch()});
  CHECK((residues(value) == residues(h)));
  CHECK((residues(traces) == residues(trace)));
}

TEST_CASE("a message survives noise just below q / 4, and the norm check is sharp") {
  const auto backend = open_cpu(1);
  const Algebra algebra(*backend, ring_of(256, 30, 2));
  const auto quarter = static_cast<std::int64_t>(algebra.ring().narrow_q() / 4);
  const Seed message = test::seed(3);
  for (const std::int64_t noise : {quarter - 1, 1 - quarter, quarter + 2}) {
    Seed decoded;
    decode(decoded.bytes, algebra.encode(message.bytes) + algebra.embed(std::vector(256, noise), 1));
    CHECK((decoded.bytes == message.bytes) == (noise < quarter));
  }
  CHECK(within_width(algebra.embed(std::vector<std::int64_t>(256, -1000), 1), 1000));
  CHECK_FALSE(within_width(algebra.embed(std::vector<std::int64_t>(256, -1000), 1), 999.99));
  // These squares sum to 2^128 exactly.
  CHECK_FALSE(
      within_width(algebra.embed(std::vector(std::size_t{16} * 256, std::int64_t{1} << 58), 16), 1000));
}

TEST_CASE("unsuitable parameters are refused") {
  const auto refused = [](std::size_t n, const std::vector<std::uint32_t>& primes) {
    return test::failure_of([&] { return Ring::get(n, primes).n(); }) == Cause::request;
  };
  CHECK_FALSE(refused(256, {7681}));
  CHECK(refused(512, {7681}));
  CHECK(refused(24, {97}));
  CHECK(refused(8, {}));
  CHECK(refused(8, {17, 17}));
  CHECK(refused(8, {17 * 17}));
  CHECK(refused(8, {2013265921}));
  CHECK(test::failure_of([] { return Gadget(Ring::get(8, {17}), 5); }) == Cause::request);
}
