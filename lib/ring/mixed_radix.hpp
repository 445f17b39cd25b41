#pragma once

#include <cstddef>
#include <cstdint>

#include "ring/ring.hpp"

namespace latcrypt {

/// Rounds a coefficient x in [0, q) to floor(K x / q + 1/2) mod K: exactly, in constant time, for any number
/// of primes. It is plain data, so that a CUDA kernel can take it as an argument.
struct Rounder {
  static constexpr unsigned kMaxModulusBits = 62;

  /// Needs 2 <= K <= 2^62.
  Rounder(const Ring& ring, std::uint64_t plaintext_modulus);

  /// The coefficient's residues lie `stride` words apart.
  [[nodiscard]] LATCRYPT_PORTABLE std::uint64_t operator()(const std::uint32_t* residues,
                                                           std::size_t stride) const {
    std::uint32_t digits[kMaxPrimes];
    return (*this)(residues, stride, digits);
  }

  /// The caller may supply the room for one digit for each prime.
  [[nodiscard]] LATCRYPT_PORTABLE std::uint64_t operator()(const std::uint32_t* residues, std::size_t stride,
                                                           std::uint32_t* digits) const {
    // With x = d_0 + p_0 (d_1 + p_1 (...)), dividing by one prime at a time gives floor(2K x / q).
    std::uint64_t twice = 0;
    for (std::size_t j = 0; j < count; ++j) {
      const Modulus& prime = primes[j];
      std::uint32_t digit = residues[j * stride];
      for (std::size_t i = 0; i < j; ++i) {
        digit = prime.reduce(std::uint64_t{digit} * garner[j][i] +
                             std::uint64_t{digits[i]} * (prime.p - garner[j][i]));
      }
      digits[j] = digit;
      twice = digit * split[j].quotient +
              prime.divide(std::uint64_t{digit} * split[j].remainder + twice).quotient;
    }
    const std::uint64_t rounded = (twice + 1) >> 1U;
    return rounded & (0 - ((rounded - modulus) >> 63U));
  }

  std::uint64_t modulus;
  std::size_t count;
  Modulus primes[kMaxPrimes]{};
  Modulus::Division split[kMaxPrimes]{};  ///< 2K divided by each prime
  std::uint32_t garner[kMaxPrimes][kMaxPrimes]{};
};

}  // namespace latcrypt
