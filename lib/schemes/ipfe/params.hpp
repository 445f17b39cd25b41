#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "backend/noise.hpp"
#include "ring/packing.hpp"

// This is the scheme of Mera, Karmakar, Marc and Soleimanian, "Efficient lattice-based inner-product
// functional encryption".
namespace latcrypt::ipfe {

/// Bounds give the length of the integer vectors x and y, and the bounds on the absolute values of their
/// entries.
struct Bounds {
  std::size_t length = 0;
  std::uint64_t x = 0;
  std::uint64_t y = 0;
};

/// Params hold the ring and the widths for some bounds. The widths follow the selective-security reduction to
/// RLWE.
class Params {
 public:
  /// This limits a public key, and the secret of a user's key.
  static constexpr std::size_t kMaxKeyBytes = std::size_t{2} << 30U;
  /// This leaves 128 bits room for a sum of squares.
  static constexpr std::uint64_t kMaxX = std::uint64_t{1} << 48U;

  /// Finds the smallest secure ring that decrypts exactly, if there is one within the limits.
  static std::optional<Params> smallest_for(const Bounds& bounds);
  /// Takes stored values. Throws Cause::request unless they are secure, and decrypt exactly.
  static Params checked(const Ring& ring, const Bounds& bounds);
  /// Checks nothing, so that the paper's own sets can be timed.
  Params(const Ring& ring, const Bounds& bounds) : ring_(&ring), bounds_(bounds) {}

  [[nodiscard]] bool decrypts_exactly() const;

  [[nodiscard]] const Ring& ring() const { return *ring_; }
  /// Returns the smallest ring over the same primes with room for so many rows. The ct_i are never
  /// multiplied, so their degree does not matter.
  [[nodiscard]] const Ring& ring_for(std::size_t rows) const {
    return Ring::get(std::max(std::bit_ceil(rows), kMinDegree), ring().prime_values());
  }
  [[nodiscard]] const Bounds& bounds() const { return bounds_; }
  [[nodiscard]] std::size_t length() const { return bounds_.length; }
  /// K is the number of values that a product can take.
  [[nodiscard]] std::uint64_t plaintext_modulus() const { return 2 * length() * bounds_.x * bounds_.y + 1; }

  /// These are the distributions of s_i and e_i, of r and f_0, and of f_i.
  [[nodiscard]] Noise key_noise() const;
  [[nodiscard]] Noise head_noise() const;
  [[nodiscard]] Noise body_noise() const;
  /// This bounds the coefficients of every sk_y, and fails no more often than decryption.
  [[nodiscard]] double largest_key_coefficient() const;

  /// Returns the size of so many whole elements.
  [[nodiscard]] std::size_t key_bytes(std::size_t count) const { return Packing(ring()).bytes(count); }
  /// A ciphertext holds ct_0, then the first `rows` coefficients of each ct_i.
  [[nodiscard]] std::size_t ciphertext_bytes(std::size_t rows) const {
    return key_bytes(1) + Packing(ring(), rows).bytes(length());
  }

 private:
  const Ring* ring_;
  Bounds bounds_;
};

}  // namespace latcrypt::ipfe
