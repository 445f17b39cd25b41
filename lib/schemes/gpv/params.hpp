#pragma once

#include <cstddef>

#include "lattice/widths.hpp"

namespace latcrypt::gpv {

/// The ring must have one prime, with n q^2 below 2^64, so that a squared norm fits 63 bits.
struct Params {
  Gadget gadget;
  lattice::Widths widths;

  /// Keys are made with this set only.
  static const Params& standard();

  /// The norm counts a whole preimage, the first element included.
  [[nodiscard]] double norm_bound() const;
  /// A signature stores each coefficient in this many bits.
  [[nodiscard]] unsigned field_bits() const;
  /// Returns the size of the k + 1 elements that a signature stores.
  [[nodiscard]] std::size_t vector_bytes() const;
};

}  // namespace latcrypt::gpv
