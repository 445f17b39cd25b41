#pragma once

#include <functional>
#include <memory>

#include "backend/algebra.hpp"
#include "lattice/widths.hpp"

namespace latcrypt::lattice {

/// Returns the public row A = (1, a, tail), k + 2 wide. Only `tail` needs storing, since `a` comes from a
/// seed.
Ntt public_row(NttView a, NttView tail);

/// A Perturbation is the offline half of one preimage: all the work that does not depend on the target. Two
/// preimages from one perturbation would reveal T, so it cannot be copied or stored, and Trapdoor::preimage
/// uses it up.
class Perturbation {
 public:
  Perturbation(const Perturbation&) = delete;
  Perturbation(Perturbation&&) noexcept = default;
  Perturbation& operator=(Perturbation&&) noexcept = default;

 private:
  friend class Trapdoor;

  Perturbation(const Digest& owner, const Coins& coins, Coeffs p, Ntt image)
      : owner_(owner), coins_(coins), p_(std::move(p)), image_(std::move(image)) {}

  Digest owner_;
  Coins coins_;
  Coeffs p_;
  Ntt image_;  ///< A p
};

/// The computational trapdoor of Micciancio and Peikert is a short T = (e; r), with tail = G - (a r + e).
/// Any thread may call it.
class Trapdoor {
 public:
  /// Returns a seed whose T is within the bound. It is all that a master key stores of the trapdoor.
  static Seed choose(const Algebra& algebra, const Gadget& gadget, const Coins& coins) {
    return choose(algebra, gadget, coins, Widths::of(gadget));
  }
  static Seed choose(const Algebra& algebra, const Gadget& gadget, const Coins& coins, const Widths& widths);

  Trapdoor(const Algebra& algebra, const Gadget& gadget, const Seed& seed, NttView a)
      : Trapdoor(algebra, gadget, seed, a, Widths::of(gadget)) {}
  Trapdoor(const Algebra& algebra, const Gadget& gadget, const Seed& seed, NttView a, const Widths& widths);
  Trapdoor(Trapdoor&&) noexcept;
  ~Trapdoor();

  /// Returns G - (a r + e), k wide.
  [[nodiscard]] NttView tail() const;

  /// Returns a spherical y of the preimage width, k + 2 wide, with A y = u for the one element u.
  /// The same coins must never meet two different u: the two results would reveal T.
  [[nodiscard]] Coeffs preimage(NttView u, const Coins& coins) const;

  /// Works as preimage() does, for a target that takes long to compute: the half that does not need it runs
  /// meanwhile.
  [[nodiscard]] Coeffs preimage_of(const std::function<Ntt()>& target, const Coins& coins) const;

  /// These split preimage() into two steps, with the same result. The second throws Cause::request for a
  /// perturbation that is used up or another trapdoor's.
  [[nodiscard]] Perturbation perturb(const Coins& coins) const;
  [[nodiscard]] Coeffs preimage(NttView u, Perturbation perturbation) const;

  /// Returns a hash of the bit patterns of every centre and width that preimage(u, coins) uses, and of its
  /// result. It shows a drift in the last bit of the arithmetic, which the result alone would almost always
  /// hide.
  [[nodiscard]] Seed audit(NttView u, const Coins& coins) const;

 private:
  [[nodiscard]] Perturbation offline(const Coins& coins, Secret<double>* trace) const;
  [[nodiscard]] Coeffs online(NttView u, Perturbation perturbation, Secret<double>* trace) const;

  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace latcrypt::lattice
