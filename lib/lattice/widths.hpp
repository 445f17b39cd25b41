#pragma once

#include "ring/gadget.hpp"

// The widths of the trapdoor and its samples. They depend on the parameters alone: one taken from the actual
// trapdoor would leak it.
namespace latcrypt::lattice {

/// The smoothing width of Z^N: sqrt(ln(2N / eps) / 2) / pi, for N = 2^15 and eps = 2^-128.
inline constexpr double kSmoothing = 2.25;

/// Of the samples z with G z = u.
double gadget_width(const Gadget& gadget, double smoothing = kSmoothing);
/// The bound on the largest singular value of T.
double trapdoor_bound(const Gadget& gadget);
/// Of the samples y with A y = u.
double preimage_width(const Gadget& gadget, double smoothing = kSmoothing);

}  // namespace latcrypt::lattice
