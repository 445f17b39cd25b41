#include "lattice/widths.hpp"

#include <cmath>

#include "backend/noise.hpp"

namespace latcrypt::lattice {

double gadget_width(const Gadget& gadget, double smoothing) { return (gadget.base() + 1) * smoothing; }

// The usual bound for an unstructured matrix is too small: here each of n slots has its own chance to exceed
// it.
double trapdoor_bound(const Gadget& gadget) {
  return kSigma * std::sqrt(static_cast<double>(gadget.ring().n())) *
         (std::sqrt(static_cast<double>(gadget.k())) + std::sqrt(2.0) + 1.1);
}

double preimage_width(const Gadget& gadget) {
  const double width = gadget_width(gadget);
  const double bound = trapdoor_bound(gadget);
  return std::sqrt((width * width + 2 * kSmoothing * kSmoothing) * (bound * bound + 1));
}

}  // namespace latcrypt::lattice
