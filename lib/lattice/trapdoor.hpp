#pragma once

#include <memory>

#include "backend/algebra.hpp"
#include "lattice/widths.hpp"

namespace latcrypt::lattice {

/// The public row A = (1, a, tail), k + 2 wide. Only `tail` needs storing, since `a` comes from a seed.
Ntt public_row(NttView a, NttView tail);

/// The computational trapdoor of Micciancio and Peikert: T = (e; r), short, with tail = G - (a r + e).
class Trapdoor {
 public:
  /// A seed whose T is within trapdoor_bound. It is all that a master key stores of the trapdoor.
  static Seed choose(const Gadget& gadget, const Coins& coins);

  Trapdoor(const Algebra& algebra, const Gadget& gadget, const Seed& seed, NttView a,
           double smoothing = kSmoothing);
  Trapdoor(Trapdoor&&) noexcept;
  ~Trapdoor();

  /// G - (a r + e), k wide.
  [[nodiscard]] NttView tail() const;

  /// A spherical y of preimage_width, k + 2 wide, with A y = u for the one element u.
  /// The same coins must never meet two different u: the two results would reveal T.
  [[nodiscard]] Coeffs preimage(NttView u, const Coins& coins) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace latcrypt::lattice
