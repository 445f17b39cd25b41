#pragma once

#include "ring/gadget.hpp"

// The widths of the trapdoor and its samples depend on the parameters alone: one taken from the actual
// trapdoor would leak it.
namespace latcrypt::lattice {

/// The smoothing width of Z^N is sqrt(ln(2N / eps) / 2) / pi, for N = 2^15 and eps = 2^-128.
inline constexpr double kSmoothing = 2.25;

/// Returns the width of the samples z with G z = u.
double gadget_width(const Gadget& gadget, double smoothing = kSmoothing);
/// Returns the bound on the largest singular value of T.
double trapdoor_bound(const Gadget& gadget);
/// Returns the width of the samples y with A y = u.
double preimage_width(const Gadget& gadget);

/// A trapdoor needs only these three. A scheme may choose its own, if preimage^2 is at least (gadget_width^2
/// + 2 smoothing^2) (bound^2 + 1).
struct Widths {
  double smoothing;
  double bound;
  double preimage;

  static Widths of(const Gadget& gadget) {
    return {kSmoothing, trapdoor_bound(gadget), preimage_width(gadget)};
  }
};

}  // namespace latcrypt::lattice
