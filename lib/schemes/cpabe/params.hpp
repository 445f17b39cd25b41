#pragma once

#include <cstddef>

#include "policy/cover.hpp"
#include "ring/gadget.hpp"

namespace latcrypt::cpabe {

struct Params {
  Gadget gadget;
  std::size_t bits;  ///< The schema has this many bits.

  /// Throws Cause::request if a key of so many bits would not decrypt reliably.
  static Params for_bits(std::size_t bits);

  /// A key has k + 2 elements for A, and k for each bit.
  [[nodiscard]] std::size_t key_elements() const { return 2 + (1 + bits) * gadget.k(); }
  /// A bit that the clause leaves free costs twice as much as one that it requires.
  [[nodiscard]] std::size_t slot_bytes(const policy::Clause& clause) const;
  /// Returns q / 4 over the width of the decryption noise.
  [[nodiscard]] double margin() const;
};

}  // namespace latcrypt::cpabe
