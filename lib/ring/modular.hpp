#pragma once

#include <cstdint>

/// Marks the scalar routines that CUDA kernels share with the host.
#ifdef __CUDACC__
#define LATCRYPT_PORTABLE __host__ __device__ __forceinline__
#else
#define LATCRYPT_PORTABLE inline
#endif

namespace latcrypt {

__extension__ using Uint128 = unsigned __int128;

/// Returns x - bound if that is not negative, else x. Needs x < 2 bound <= 2^32.
LATCRYPT_PORTABLE std::uint32_t fold(std::uint32_t x, std::uint32_t bound) {
  const std::uint32_t less = x - bound;
  return less + (bound & (0U - (less >> 31U)));
}

/// A Modulus computes modulo a prime below 2^30, with no branch or division on its operands.
struct Modulus {
  std::uint32_t p = 0;
  std::uint64_t reciprocal = 0;  ///< floor(2^64 / p)

  struct Division {
    std::uint64_t quotient;
    std::uint32_t remainder;
  };

  /// Barrett's estimate is at most one too small.
  [[nodiscard]] LATCRYPT_PORTABLE Division divide(std::uint64_t x) const {
    const auto estimate = static_cast<std::uint64_t>((static_cast<Uint128>(x) * reciprocal) >> 64U);
    const auto rest = static_cast<std::uint32_t>(x - estimate * p);
    return {estimate + ((p - 1 - rest) >> 31U), fold(rest, p)};
  }

  [[nodiscard]] LATCRYPT_PORTABLE std::uint32_t reduce(std::uint64_t x) const { return divide(x).remainder; }

  [[nodiscard]] LATCRYPT_PORTABLE std::uint32_t reduce_signed(std::int64_t x) const {
    const auto word = static_cast<std::uint64_t>(x);
    const std::uint32_t wrap = static_cast<std::uint32_t>(0 - reciprocal * p);  // 2^64 mod p
    return subtract(reduce(word), wrap & (0U - static_cast<std::uint32_t>(word >> 63U)));
  }

  /// add and subtract take residues; multiply takes any words.
  [[nodiscard]] LATCRYPT_PORTABLE std::uint32_t add(std::uint32_t a, std::uint32_t b) const {
    return fold(a + b, p);
  }
  [[nodiscard]] LATCRYPT_PORTABLE std::uint32_t subtract(std::uint32_t a, std::uint32_t b) const {
    return fold(a + p - b, p);
  }
  [[nodiscard]] LATCRYPT_PORTABLE std::uint32_t multiply(std::uint32_t a, std::uint32_t b) const {
    return reduce(std::uint64_t{a} * b);
  }

  /// Returns Shoup's companion of a residue w: floor(2^32 w / p).
  [[nodiscard]] LATCRYPT_PORTABLE std::uint32_t companion(std::uint32_t w) const {
    return static_cast<std::uint32_t>(divide(std::uint64_t{w} << 32U).quotient);
  }

  /// The exponent is public.
  [[nodiscard]] LATCRYPT_PORTABLE std::uint32_t power(std::uint32_t base, std::uint64_t exponent) const {
    std::uint32_t result = 1;
    for (; exponent != 0; exponent >>= 1U, base = multiply(base, base)) {
      if ((exponent & 1U) != 0) result = multiply(result, base);
    }
    return result;
  }

  [[nodiscard]] LATCRYPT_PORTABLE std::uint32_t invert(std::uint32_t a) const { return power(a, p - 2); }
};

}  // namespace latcrypt
