#pragma once

#include <cstdint>
#include <mutex>
#include <optional>

#include "backend/algebra.hpp"
#include "lattice/perturbation_sampler.hpp"

// This is the trapdoor of Yu, Jia and Wang, "Compact Lattice Gadget and Its Applications to Hash-and-Sign
// Signatures". The modulus is q = p Q, for the ring's two primes in that order, and the gadget is the one
// number p.
namespace latcrypt::lattice {

/// The widths depend on the ring alone, since one that came from the actual trapdoor would leak it.
struct CompactWidths {
  double gadget;  ///< This is the width of z.
  double bound;   ///< This bounds the largest singular value of (e; r).
  double narrow;  ///< A preimage's last polynomial has this width.
  double wide;    ///< Its first two have this width.

  static CompactWidths of(const Ring& ring);
};

/// The trapdoor is a short pair (e, r), which a' = p - (a r + e) hides. Any thread may call it.
class CompactTrapdoor {
 public:
  /// Returns a seed whose (e; r) is within the bound. A master key stores nothing else.
  static Seed choose(const Algebra& algebra, const Coins& coins);

  CompactTrapdoor(const Algebra& algebra, const Seed& seed, NttView a);

  [[nodiscard]] NttView a_prime() const { return row_[1]; }

  /// Returns the coefficients of three polynomials, with covariance diag(wide, wide, narrow)^2 - gadget^2 (e;
  /// r; 1) (e; r; 1)*. Throws Cause::damaged unless (e; r) is within the bound.
  [[nodiscard]] Secret<std::int64_t> perturb(const Coins& coins) const;

  /// Completes a perturbation to an elliptic Gaussian y, such that target - (1, a, a') y is uniform in (-p/2,
  /// p/2). One perturbation, or one set of coins, must never meet two targets: the results would reveal r.
  [[nodiscard]] Secret<std::int64_t> near_preimage(NttView target, Secret<std::int64_t> perturbation,
                                                   const Coins& coins) const;

  /// Recovers a short s from a s and a' s, each with an error, as round((a' s + r a s) / p). Other inputs
  /// give a result that depends on r, so the caller must encrypt again and compare before it acts on one.
  [[nodiscard]] Coeffs invert(NttView a_s, NttView a_prime_s) const;

 private:
  [[nodiscard]] const PerturbationSampler& sampler() const;

  Algebra algebra_;
  Secret<std::int64_t> coefficients_;  ///< e, then r
  Ntt t_;                              ///< e and r, transformed
  Ntt row_;                            ///< a and a'
  IntegerSampler integers_;
  mutable std::mutex mutex_;
  mutable std::optional<PerturbationSampler> sampler_;  ///< Only key generation needs it.
};

}  // namespace latcrypt::lattice
