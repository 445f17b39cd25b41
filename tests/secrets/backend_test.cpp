// These tests cover shapes that the schemes' own parameters may not reach, since a kernel often has a path
// for each.

#include <catch2/catch.hpp>

#include "backend/algebra.hpp"
#include "backend/open.hpp"
#include "secrets/marks.hpp"

namespace latcrypt::test {
namespace {

std::unique_ptr<Backend> each_backend() { return open_cpu(1, GENERATE(from_range(instruction_sets()))); }

Stream secret_stream() { return {Seed::random()}; }

void pack_and_unpack(const Algebra& algebra, const Packing& packing) {
  Bytes first(packing.bytes(2));
  Bytes second(first.size());
  pack(first, to_coeff(algebra.uniform(secret_stream(), 2)), packing);
  pack(second, algebra.unpack<Form::coeff>(first, packing), packing);
  reveal(std::as_bytes(std::span(second)));
}

}  // namespace

TEST_CASE("the centred samplers, at each number of levels") {
  const auto backend = each_backend();
  const Algebra algebra(*backend, Ring::get(256, transform_primes(256, kMaxPrimeBits, 2)));
  revealed(residues(algebra.uniform(secret_stream(), 1)));
  revealed(lift(algebra.noise(Noise::binomial(), secret_stream(), 1)));
  for (const double width : {kSigma, 0x1p20, 0x1p33, 0x1p46, 0x1p64, 0x1p81}) {
    Coeffs noise = algebra.noise(Noise::gaussian(width), secret_stream(), 1);
    revealed(residues(noise.add_noise(Noise::gaussian(width), secret_stream(), 5)));
  }
}

TEST_CASE("packing, at each width of a field") {
  const auto backend = each_backend();
  constexpr std::size_t kDegree = 128;
  for (const std::size_t length : {kDegree, std::size_t{45}, std::size_t{1}}) {
    for (unsigned bits = 14; bits <= kMaxPrimeBits; ++bits) {
      const Ring& ring = Ring::get(kDegree, transform_primes(kDegree, bits, 1));
      pack_and_unpack({*backend, ring}, {ring, length});
    }
    const Ring& ring = Ring::get(kDegree, transform_primes(kDegree, kMaxPrimeBits, 2));
    for (unsigned dropped = 1; dropped < 2 * kMaxPrimeBits - 8; ++dropped)
      pack_and_unpack({*backend, ring}, {ring, length, dropped});
  }
}

TEST_CASE("transforms, products and rounding, at each degree") {
  const auto backend = each_backend();
  for (std::size_t n = kMinDegree; n <= kMaxDegree; n *= 2) {
    const Algebra algebra(*backend, Ring::get(n, transform_primes(n, kMaxPrimeBits, n < 1024 ? 5 : 1)));
    const Ntt a = algebra.uniform(secret_stream(), 1);
    revealed(round_to(1000, to_coeff(a * to_ntt(to_coeff(Ntt(a)))), kMinDegree));
  }
}

}  // namespace latcrypt::test
