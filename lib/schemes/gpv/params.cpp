#include "gpv/params.hpp"

#include <cmath>

namespace latcrypt::gpv {

// A forgery gets easier as the norm bound nears q, so the smoothing width and the bound on T are tighter than
// the trapdoor's usual ones. The lattice estimator gives 141 bits against forgery and 158 against key
// recovery.
const Params& Params::standard() {
  static const Params params{Gadget(Ring::get(1024, {16760833}), 8),
                             {.smoothing = 1.83, .bound = 408, .preimage = 193000}};
  return params;
}

// The norm of a spherical vector varies by width / sqrt(2) whatever its length, so this is ten deviations.
double Params::norm_bound() const {
  return widths.preimage * (std::sqrt(static_cast<double>(gadget.ring().n() * (gadget.k() + 2))) + 7.2);
}

// A field has room for ten widths on either side of zero.
unsigned Params::field_bits() const { return static_cast<unsigned>(std::ilogb(10 * widths.preimage)) + 2; }

std::size_t Params::vector_bytes() const { return (gadget.k() + 1) * gadget.ring().n() / 8 * field_bits(); }

}  // namespace latcrypt::gpv
