#pragma once

#include "ring/prime.hpp"

namespace latcrypt {

/// Returns as few transform primes as can have so many bits in all, of nearly equal sizes.
inline std::vector<std::uint32_t> modulus_primes(std::size_t n, unsigned bits) {
  const unsigned count = (bits + kMaxPrimeBits - 1) / kMaxPrimeBits;
  std::vector<std::uint32_t> primes = transform_primes(n, bits / count + 1, bits % count);
  for (const std::uint32_t p : transform_primes(n, bits / count, count - bits % count)) primes.push_back(p);
  return primes;
}

}  // namespace latcrypt
