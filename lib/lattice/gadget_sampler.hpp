#pragma once

#include <vector>

#include "lattice/integer_sampler.hpp"

namespace latcrypt::lattice {

/// Spherical z of gadget_width with G z = u: Klein's randomised nearest plane on each prime's gadget lattice,
/// in the basis of Micciancio and Peikert ("Trapdoors for Lattices", section 4.2).
class GadgetSampler {
 public:
  GadgetSampler(const Algebra& algebra, const Gadget& gadget, double smoothing);

  /// The coefficients of k polynomials, for the one element u.
  [[nodiscard]] Secret<std::int64_t> sample(CoeffsView u, const Coins& coins, Trace* trace = nullptr) const;

 private:
  /// One vector of a basis.
  struct Plane {
    std::vector<std::int64_t> step;
    std::vector<double> normal;  ///< Its Gram-Schmidt vector, over that vector's squared length.
    IntegerSampler::Width width;
  };

  [[nodiscard]] std::vector<Plane> planes_for(std::size_t prime, double width) const;
  /// Moves each of the n columns of z by a multiple of the plane's vector.
  void descend(const Plane& plane, std::int64_t* z, Draws& draws) const;

  Algebra algebra_;
  Gadget gadget_;
  IntegerSampler integers_;
  std::vector<std::vector<Plane>> planes_;  ///< For each prime
};

}  // namespace latcrypt::lattice
