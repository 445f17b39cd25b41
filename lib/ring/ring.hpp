#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "ring/prime.hpp"

namespace latcrypt {

inline constexpr std::size_t kMinDegree = 8;
inline constexpr std::size_t kMaxDegree = 16384;
inline constexpr std::size_t kMaxPrimes = 16;

/// An integer modulo q is held as its residue modulo each prime.
using Residues = std::vector<std::uint32_t>;

/// R_q = Z_q[x] / (x^n + 1), where q is a product of primes. An element is n words for each prime in turn.
class Ring {
 public:
  /// Returns the one Ring with these parameters, which lives as long as the process: compare rings by
  /// address. Throws Cause::request unless n is a power of two within the limits and the primes are distinct
  /// and suit it.
  static const Ring& get(std::size_t n, const std::vector<std::uint32_t>& primes);

  Ring(const Ring&) = delete;
  Ring& operator=(const Ring&) = delete;

  [[nodiscard]] std::size_t n() const { return primes_.front().n; }
  [[nodiscard]] const std::vector<Prime>& primes() const { return primes_; }
  [[nodiscard]] std::vector<std::uint32_t> prime_values() const;
  /// Counts the words in one element.
  [[nodiscard]] std::size_t words() const { return n() * primes_.size(); }
  [[nodiscard]] std::size_t element_bytes() const { return words() * sizeof(std::uint32_t); }
  /// Returns the bit length of q.
  [[nodiscard]] unsigned log_q() const { return log_q_; }
  /// Returns q to a double's precision, for noise bounds.
  [[nodiscard]] double q() const;
  /// Says whether q is a product of at most two primes, so that a coefficient fits one 64-bit word.
  [[nodiscard]] bool narrow() const { return primes_.size() <= 2; }
  /// Returns q exactly. Needs narrow().
  [[nodiscard]] std::uint64_t narrow_q() const;

  /// Returns p_i^-1 modulo p_j, for i < j: the constants of Garner's mixed-radix conversion.
  [[nodiscard]] std::uint32_t garner(std::size_t i, std::size_t j) const {
    return garner_[j * kMaxPrimes + i];
  }
  /// Returns floor(q / divisor), the scale of a plaintext modulo `divisor`.
  [[nodiscard]] Residues q_over(std::uint64_t divisor) const;
  /// Writes the coefficients of one element, in (-q/2, q/2), in constant time. Needs narrow().
  void lift(std::span<const std::uint32_t> element, std::span<std::int64_t> out) const;

 private:
  Ring(std::size_t n, const std::vector<std::uint32_t>& primes);

  std::vector<Prime> primes_;
  std::vector<std::uint32_t> garner_;
  unsigned log_q_;
};

}  // namespace latcrypt
