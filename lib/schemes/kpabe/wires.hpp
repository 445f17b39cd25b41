#pragma once

#include <cstdint>
#include <span>

#include "backend/algebra.hpp"
#include "kpabe/params.hpp"

namespace latcrypt::kpabe {

/// The public side of the wires on one back end: their rows B_i, the gadget row G, and the values that they
/// carry. A wire of value j carries omega^j, where omega = x^(2n / 16) has order 16.
///
/// It is all that evaluation needs of a public key.
class Wires {
 public:
  Wires(Backend& backend, const Params& params, const Seed& public_seed);

  [[nodiscard]] const Params& params() const { return params_; }
  [[nodiscard]] const Algebra& algebra() const { return algebra_; }
  [[nodiscard]] const Seed& public_seed() const { return public_seed_; }
  [[nodiscard]] NttView gadget_row() const { return gadget_row_; }

  /// B_first, ..., each k wide, expanded from the seed.
  [[nodiscard]] Ntt rows(std::size_t first, std::size_t count = 1) const;

  /// omega^e for each exponent e below 16.
  [[nodiscard]] Ntt carriers(std::span<const std::uint8_t> exponents) const;
  /// omega^0, ..., omega^7. The other eight powers are their negatives.
  [[nodiscard]] NttView powers() const { return powers_; }

  /// How many wires to work on at a time.
  [[nodiscard]] std::size_t slice() const;

 private:
  Params params_;
  Algebra algebra_;
  Seed public_seed_;
  Stream row_stream_;
  Ntt gadget_row_;
  Ntt powers_;
};

}  // namespace latcrypt::kpabe
