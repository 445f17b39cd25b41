#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "ring/ring.hpp"

namespace latcrypt {

/// A Digit is one entry of the gadget row G: 2^shift modulo one prime and 0 modulo the others. It also says
/// how to cut that prime's residue into the matching digit of G^-1.
///
/// The residue is centred, its sign is taken off, its magnitude is written in digits in [-b/2, b/2) with the
/// rest in the top one, and the sign is put back. So digits have mean zero; a bias would add up along a chain
/// of products.
struct Digit {
  std::uint32_t prime;  ///< This is the prime's number in the ring.
  std::uint32_t p;
  std::uint32_t carry;  ///< This has b/2 at every place but the top. Adding it first makes the digits
                        ///< independent fields.
  std::uint32_t shift;
  std::uint32_t mask;  ///< b - 1, or all ones for the top digit.
  std::uint32_t half;  ///< b/2, or 0 for the top digit.

  [[nodiscard]] LATCRYPT_PORTABLE std::int32_t of(std::uint32_t residue) const {
    const std::uint32_t negative = 0U - ((p / 2 - residue) >> 31U);
    const std::uint32_t magnitude = (residue ^ negative) - negative + (p & negative);
    const std::uint32_t digit = (((magnitude + carry) >> shift) & mask) - half;
    return static_cast<std::int32_t>((digit ^ negative) - negative);
  }
};

/// A Gadget has digits in base b = 2^base_bits for each prime in turn, low digits first.
class Gadget {
 public:
  /// Throws Cause::request unless 2 <= b < every prime.
  Gadget(const Ring& ring, unsigned base_bits);

  [[nodiscard]] const Ring& ring() const { return *ring_; }
  [[nodiscard]] unsigned base_bits() const { return base_bits_; }
  [[nodiscard]] std::uint32_t base() const { return 1U << base_bits_; }
  [[nodiscard]] std::size_t k() const { return digits_.size(); }
  [[nodiscard]] const std::vector<Digit>& digits() const { return digits_; }
  /// Counts the digits of the given prime.
  [[nodiscard]] unsigned places(std::size_t prime) const;
  /// Returns the sum of the variances of the k digits of a uniform coefficient.
  [[nodiscard]] double digit_energy() const;

 private:
  const Ring* ring_;
  unsigned base_bits_;
  std::vector<Digit> digits_;
};

}  // namespace latcrypt
