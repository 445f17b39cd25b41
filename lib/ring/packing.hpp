#pragma once

#include <cstddef>
#include <cstdint>

#include "ring/ring.hpp"

namespace latcrypt {

/// How an element becomes bytes. A run is `length` fields of equal width, lowest bit first, padded with zeros
/// to a whole number of 32-bit little-endian words.
///
/// With no dropped bits, an element is one run for each prime, of residues. Otherwise it is one run of the
/// coefficients c in [0, q), as (c + 2^(dropped_bits - 1)) >> dropped_bits; that needs a narrow ring.
class Packing {
 public:
  /// Of the first `length` coefficients or slots.
  Packing(const Ring& ring, std::size_t length, unsigned dropped_bits = 0);
  explicit Packing(const Ring& ring) : Packing(ring, ring.n()) {}

  [[nodiscard]] const Ring& ring() const { return *ring_; }
  [[nodiscard]] std::size_t length() const { return length_; }
  [[nodiscard]] unsigned dropped_bits() const { return dropped_bits_; }

  [[nodiscard]] std::size_t runs() const { return dropped_bits_ == 0 ? ring_->primes().size() : 1; }
  /// The largest valid field of a run.
  [[nodiscard]] std::uint64_t largest(std::size_t run) const;
  [[nodiscard]] unsigned field_bits(std::size_t run) const;
  [[nodiscard]] std::size_t run_bytes(std::size_t run) const {
    return (length_ * field_bits(run) + 31) / 32 * 4;
  }
  /// The size of `count` elements.
  [[nodiscard]] std::size_t bytes(std::size_t count = 1) const;

 private:
  const Ring* ring_;
  std::size_t length_;
  unsigned dropped_bits_;
};

}  // namespace latcrypt
