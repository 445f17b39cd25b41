#pragma once

#include <utility>

#include "lattice/integer_sampler.hpp"
#include "lattice/short_matrix.hpp"
#include "lattice/widths.hpp"

namespace latcrypt::lattice {

/// Samples vectors of k + 2 polynomials with covariance S^2 - g^2 (T; I) (T; I)*, where the diagonal matrix S
/// holds the preimage's widths and g is the gadget's (Genise and Micciancio, "Faster Gaussian Sampling for
/// Trapdoor Lattices with Arbitrary Modulus", section 4).
///
/// The last k are spherical. Given them, the first two are sampled by recursing on even and odd coefficients,
/// down a tree of Schur complements. Only building that tree divides secrets or takes their roots.
class PerturbationSampler {
 public:
  /// The preimages are spherical. Throws Cause::damaged unless T is within the bound.
  PerturbationSampler(const Algebra& algebra, const Gadget& gadget, ShortMatrix t, const Widths& widths)
      : PerturbationSampler(algebra, gadget.k(), gadget_width(gadget, widths.smoothing), std::move(t), widths,
                            1) {}
  /// The first two polynomials of a preimage are `elongation` times as wide as the last k, which have the
  /// width in `widths`.
  PerturbationSampler(const Algebra& algebra, std::size_t k, double g, ShortMatrix t, const Widths& widths,
                      double elongation);

  /// Returns the coefficients of one vector.
  [[nodiscard]] Secret<std::int64_t> sample(const Coins& coins, Trace* trace = nullptr) const;

 private:
  class Walk;

  /// Appends the subtree of one polynomial, whose covariance has these slots.
  void grow(std::span<const double> covariance, double* scratch);

  Algebra algebra_;
  std::size_t k_;
  ShortMatrix t_;
  Noise spherical_;
  IntegerSampler integers_;
  double pull_ = 0;  ///< The centre of the first two is this times T times the last k.

  // The tree is stored in the order of a walk. Each inner node has a slope for each slot of one half: how far
  // the other half's deviation from its centre moves this half's centre. Each leaf has the width of two
  // integers.
  Secret<Complex> slopes_;
  Secret<IntegerSampler::Width> leaves_;
};

}  // namespace latcrypt::lattice
