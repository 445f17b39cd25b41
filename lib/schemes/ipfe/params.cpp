#include "ipfe/params.hpp"

#include <cmath>
#include <functional>
#include <numeric>

#include "latcrypt/error.hpp"
#include "lattice/security.hpp"
#include "ring/mixed_radix.hpp"
#include "ring/modulus_primes.hpp"

namespace latcrypt::ipfe {
namespace {

constexpr std::size_t kLeastDegree = 2048;
constexpr std::size_t kLargestDegree = 8192;
// A Gaussian passes so many widths with probability under 2^-145, which leaves room for many products.
constexpr double kTail = 14;

double real(std::uint64_t x) { return static_cast<double>(x); }

struct Widths {
  // keygen repeats the samples of width `key`, so the order of its operations is part of the file format.
  Widths(std::size_t n, const Bounds& bounds)
      : key(2 * std::sqrt(real(bounds.length)) * real(bounds.x) * kSigma),
        head(std::sqrt(256 * real(bounds.length + 2)) * real(n) * kSigma * key),
        body(std::sqrt(2.0) * head) {}

  double key;
  double head;
  double body;
};

bool within_limits(const Bounds& bounds) {
  constexpr std::uint64_t kMaxProduct = (std::uint64_t{1} << (Rounder::kMaxModulusBits - 1)) - 1;
  return bounds.length != 0 && bounds.x != 0 && bounds.y != 0 && bounds.x <= Params::kMaxX &&
         bounds.y <= kMaxProduct / bounds.length / bounds.x;
}

// Makes q / 2K at least kTail widths of the noise, even for a y that was chosen to suit the master key.
double least_modulus(std::size_t n, const Bounds& bounds) {
  const Widths widths(n, bounds);
  const double root_length = std::sqrt(real(bounds.length));
  const double cross = widths.key * widths.head * (std::sqrt(2 * real(n)) + root_length + kTail);
  const double noise = root_length * real(bounds.y) * std::sqrt(cross * cross + widths.body * widths.body);
  return 2 * kTail * real(2 * bounds.length * bounds.x * bounds.y + 1) * noise;
}

bool fits_a_file(const Ring& ring, const Bounds& bounds) {
  return bounds.length <= Params::kMaxKeyBytes / Packing(ring).bytes();
}

}  // namespace

std::optional<Params> Params::smallest_for(const Bounds& bounds) {
  if (!within_limits(bounds)) return std::nullopt;
  for (std::size_t n = kLeastDegree; n <= kLargestDegree; n *= 2) {
    const double least = least_modulus(n, bounds);
    for (auto bits = static_cast<unsigned>(std::ilogb(least)) + 1; bits <= lattice::largest_log_q(n);
         ++bits) {
      const std::vector<std::uint32_t> primes = modulus_primes(n, bits);
      if (std::accumulate(primes.begin(), primes.end(), 1.0, std::multiplies<>()) <= least) continue;
      const Ring& ring = Ring::get(n, primes);
      if (!fits_a_file(ring, bounds)) return std::nullopt;
      return Params(ring, bounds);
    }
  }
  return std::nullopt;
}

Params Params::checked(const Ring& ring, const Bounds& bounds) {
  if (lattice::security_bits(ring) < lattice::kSecurityBits) {
    throw Error(Cause::request, "the parameters give less than 128 bits of security");
  }
  if (!within_limits(bounds) || !fits_a_file(ring, bounds) || !Params(ring, bounds).decrypts_exactly()) {
    throw Error(Cause::request, "the parameters do not suit the length and the bounds");
  }
  return {ring, bounds};
}

bool Params::decrypts_exactly() const { return ring().q() > least_modulus(ring().n(), bounds_); }

Noise Params::key_noise() const { return Noise::gaussian(Widths(ring().n(), bounds_).key); }
Noise Params::head_noise() const { return Noise::gaussian(Widths(ring().n(), bounds_).head); }
Noise Params::body_noise() const { return Noise::gaussian(Widths(ring().n(), bounds_).body); }

double Params::largest_key_coefficient() const {
  const double root_length = std::sqrt(real(length()));
  return root_length * real(bounds_.y) * key_noise().width() * (root_length + kTail);
}

}  // namespace latcrypt::ipfe
