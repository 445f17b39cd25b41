#pragma once

#include <cstddef>
#include <cstdint>

#include "ring/ring.hpp"

namespace latcrypt {

/// A Packing says how an element becomes bytes. A run is `length` fields of equal width, lowest bit first,
/// padded with zeros to a whole number of 32-bit little-endian words.
///
/// An element is one run of residues for each prime. A rounded element is instead one run of the coefficients
/// c in [0, q), as floor(c / 2^dropped_bits + 1/2); that needs a narrow ring.
class Packing {
 public:
  /// Packs the first `length` coefficients or slots. They are rounded if any bits are dropped.
  Packing(const Ring& ring, std::size_t length, unsigned dropped_bits = 0)
      : Packing(ring, length, dropped_bits, dropped_bits != 0) {}
  explicit Packing(const Ring& ring) : Packing(ring, ring.n()) {}
  /// Packs whole coefficients even if no bits are dropped, which can be a bit shorter than their residues.
  static Packing rounded(const Ring& ring, std::size_t length, unsigned dropped_bits) {
    return {ring, length, dropped_bits, true};
  }

  [[nodiscard]] const Ring& ring() const { return *ring_; }
  [[nodiscard]] std::size_t length() const { return length_; }
  [[nodiscard]] unsigned dropped_bits() const { return dropped_bits_; }
  [[nodiscard]] bool is_rounded() const { return is_rounded_; }
  /// Rounding adds this to a coefficient before it drops the low bits.
  [[nodiscard]] std::uint64_t half_step() const { return std::uint64_t{1} << dropped_bits_ >> 1U; }

  [[nodiscard]] std::size_t runs() const { return is_rounded_ ? 1 : ring_->primes().size(); }
  /// Returns the largest valid field of a run.
  [[nodiscard]] std::uint64_t largest(std::size_t run) const;
  [[nodiscard]] unsigned field_bits(std::size_t run) const;
  [[nodiscard]] std::size_t run_bytes(std::size_t run) const {
    return (length_ * field_bits(run) + 31) / 32 * 4;
  }
  /// Returns the size of `count` elements.
  [[nodiscard]] std::size_t bytes(std::size_t count = 1) const;

 private:
  Packing(const Ring& ring, std::size_t length, unsigned dropped_bits, bool is_rounded);

  const Ring* ring_;
  std::size_t length_;
  unsigned dropped_bits_;
  bool is_rounded_;
};

}  // namespace latcrypt
