#pragma once

#include <vector>

#include "lattice/integer_sampler.hpp"

namespace latcrypt::lattice {

/// Samples a spherical z of gadget_width with G z = u, by Klein's randomised nearest plane on each prime's
/// gadget lattice, in the basis of Micciancio and Peikert ("Trapdoors for Lattices", section 4.2).
class GadgetSampler {
 public:
  GadgetSampler(const Algebra& algebra, const Gadget& gadget, double smoothing);

  /// Returns the coefficients of k polynomials, for the one element u.
  [[nodiscard]] Secret<std::int64_t> sample(CoeffsView u, const Coins& coins, Trace* trace = nullptr) const;

 private:
  /// A Plane belongs to one vector of a basis.
  struct Plane {
    std::vector<std::int64_t> step;
    std::vector<double> normal;  ///< This is its Gram-Schmidt vector over its squared length.
    IntegerSampler::Width width;
  };

  [[nodiscard]] std::vector<Plane> planes_for(std::size_t prime, double width) const;
  /// Moves each of the n columns of z by a multiple of the plane's vector.
  void descend(const Plane& plane, std::int64_t* z, Draws& draws) const;

  Algebra algebra_;
  Gadget gadget_;
  IntegerSampler integers_;
  std::vector<std::vector<Plane>> planes_;  ///< Each prime has its own.
};

}  // namespace latcrypt::lattice
