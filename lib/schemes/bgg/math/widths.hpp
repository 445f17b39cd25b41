#pragma once

#include <cmath>

#include "backend/noise.hpp"
#include "lattice/widths.hpp"

// The widths that do not depend on the kind of circuit.
namespace latcrypt::bgg {

/// Of the half of a key that meets B_f.
inline double key_b_width(const Gadget& gadget) { return std::sqrt(2.0) * lattice::gadget_width(gadget); }

/// Of the errors on each of so many wires. Decryption repeats this noise, so the order of these operations is
/// part of the file format.
inline double wire_width(const Gadget& gadget, std::size_t wires) {
  return 2 * kSigma * kSigma * std::sqrt(static_cast<double>(gadget.ring().n())) *
         (std::sqrt(static_cast<double>(wires * gadget.k())) + 2.52);
}

}  // namespace latcrypt::bgg
