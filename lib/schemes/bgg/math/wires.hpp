#pragma once

#include <cstdint>
#include <span>

#include "backend/slices.hpp"
#include "bgg_math/params.hpp"

namespace latcrypt::bgg {

/// The public side of the wires on one back end: their rows B_i, the gadget row G, and the values that they
/// carry. A wire of value j carries omega^j, where omega = x^(2n / 16) has order 16.
///
/// It is all that evaluation needs of a public key.
class Wires {
 public:
  Wires(Backend& backend, const Params& params, const Seed& public_seed);

  [[nodiscard]] const Params& params() const { return params_; }
  [[nodiscard]] const Algebra& algebra() const { return algebra_; }
  [[nodiscard]] NttView gadget_row() const { return gadget_row_; }

  /// B_first, ..., each k wide, expanded from the seed.
  [[nodiscard]] Ntt rows(std::size_t first, std::size_t count = 1) const;

  /// omega^j.
  [[nodiscard]] NttView carrier(std::size_t value) const { return carriers_[value]; }
  /// omega^j y for each of the values j.
  [[nodiscard]] Ntt carry(std::span<const std::uint8_t> values, NttView y) const;

  /// For each set of values, given as a bit mask: the 16 coefficients, low first, of the polynomial that is 1
  /// at omega^j for j in the set and 0 at the other powers.
  [[nodiscard]] Ntt indicators(std::span<const std::uint16_t> sets) const;

  /// A job on so many wires, which do not depend on each other.
  [[nodiscard]] Slices slices(std::size_t count) const {
    return {algebra_.backend(), count, params_.k() * params_.ring().element_bytes()};
  }
  /// How many items of so many rows fit one operation.
  [[nodiscard]] std::size_t slice(std::size_t rows_each = 1) const;

 private:
  Params params_;
  Algebra algebra_;
  Stream row_stream_;
  Ntt gadget_row_;
  Ntt carriers_;
  Ntt sixteenths_;  ///< omega^j / 16 for j below 8
};

}  // namespace latcrypt::bgg
