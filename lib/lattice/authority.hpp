#pragma once

#include <cstddef>

#include "lattice/trapdoor.hpp"

// Every scheme that rests on the trapdoor has this kind of key pair.
namespace latcrypt::lattice {

struct Authority {
  /// A seed comes first, which expands to `a` and to the scheme's other uniform elements. The packed tail of
  /// A follows.
  Bytes lattice_key;
  Seed trapdoor_seed;  ///< This is the master secret.
};

std::size_t lattice_key_bytes(const Gadget& gadget);

Authority make_authority(Backend& backend, const Gadget& gadget, const Widths& widths, const Seed& coins);

/// Holds A = (1, a, tail) on one back end.
class PublicRow {
 public:
  /// Throws Cause::damaged if the tail is out of range.
  PublicRow(Backend& backend, const Gadget& gadget, ByteView lattice_key);

  [[nodiscard]] const Algebra& algebra() const { return algebra_; }
  [[nodiscard]] const Gadget& gadget() const { return gadget_; }
  [[nodiscard]] const Coins& public_coins() const { return public_coins_; }
  [[nodiscard]] NttView a() const { return a_; }

  /// Throws Cause::damaged unless the seed is that of this row's trapdoor.
  [[nodiscard]] Trapdoor open(const Seed& trapdoor_seed, const Widths& widths) const;

 private:
  Algebra algebra_;
  Gadget gadget_;
  Coins public_coins_;
  Ntt a_;
};

}  // namespace latcrypt::lattice
