#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/cache_line.hpp"
#include "ring/modular.hpp"

namespace latcrypt {

inline constexpr unsigned kMaxPrimeBits = 30;

/// Twiddles are the multipliers of one direction of the transform, each with Shoup's companion.
struct Twiddles {
  /// Entry m + i serves group i of the level that has m groups: psi^(+-bitreverse(m + i)).
  std::vector<std::uint32_t> values;
  std::vector<std::uint32_t> companions;

  /// These serve strides shorter than a SIMD register. The strides 1, 2, 4 and 8 in turn have n / 2 entries
  /// that repeat each of the level's twiddles `stride` times. One spare entry ends the companions.
  AlignedVector<std::uint32_t> spread_values;
  AlignedVector<std::uint32_t> spread_companions;
};

/// A Prime is one factor of a ring's modulus, with the tables of its negacyclic transform.
///
/// psi is g^((p - 1) / 2n) for the least non-square g, and slot i of a transform holds a(psi^(2 bitreverse(i)
/// + 1)).
struct Prime : Modulus {
  Prime(std::uint32_t prime, std::size_t degree);

  std::size_t n;
  unsigned bits;
  std::uint32_t n_inverse;
  std::uint32_t word;  ///< 2^32 mod p
  std::uint32_t word_companion;
  std::uint32_t word_inverse;  ///< p^-1 mod 2^32, for Montgomery's reduction
  Twiddles forward;
  Twiddles inverse;
};

/// Says whether p is a prime below 2^30 and 1 modulo 2n.
bool is_transform_prime(std::uint32_t p, std::size_t n);

/// Returns the `count` largest such primes below 2^bits, falling. Throws Cause::request if there are too few.
std::vector<std::uint32_t> transform_primes(std::size_t n, unsigned bits, std::size_t count);

}  // namespace latcrypt
