#pragma once

#include <cstddef>

#include "lattice/widths.hpp"

namespace latcrypt::gpv {

/// Needs a ring of one prime, with n q^2 below 2^64, so that a squared norm fits 63 bits.
struct Params {
  Gadget gadget;
  lattice::Widths widths;

  /// The only set that keys are made with.
  static const Params& standard();

  /// Of a whole preimage, the first element included.
  [[nodiscard]] double norm_bound() const;
  /// Of one coefficient in a signature.
  [[nodiscard]] unsigned field_bits() const;
  /// Of the k + 1 elements that a signature stores.
  [[nodiscard]] std::size_t vector_bytes() const;
};

}  // namespace latcrypt::gpv
