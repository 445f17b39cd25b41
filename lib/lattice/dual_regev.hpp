#pragma once

#include <cstddef>
#include <string_view>

#include "backend/algebra.hpp"
#include "base/hash.hpp"

// Dual-Regev encryption encapsulates a seed (Gentry, Peikert and Vaikuntanathan, "Trapdoors for Hard Lattices
// and New Cryptographic Constructions", section 7.1). For a public row A and a target u, a slot holds C = A s
// + e in transform form, then the first coefficients of c = u s + e' + floor(q/2) seed. A short y with A y =
// u opens it.
namespace latcrypt::lattice::dual_regev {

/// Identity-based and ciphertext-policy encryption use this ring and gadget.
const Gadget& standard_gadget();

/// Returns the size of a slot whose C has so many elements.
std::size_t slot_bytes(const Ring& ring, std::size_t elements);
/// These return the width of the noise that a key of so many elements leaves on the seed, and q / 4 over that
/// width.
double noise_width(const Gadget& gadget, std::size_t key_elements);
double margin(const Gadget& gadget, std::size_t key_elements);

/// An Address says whom a slot is for. One s under two addresses would give s away, so all of this enters the
/// coins.
struct Address {
  std::string_view scheme;
  Digest authority;
  std::size_t slot;
  ByteView reader;  ///< This is an identity, a clause or wire values.

  [[nodiscard]] Coins coins(const Seed& seed) const;
};

/// Writes the one slot that a seed and an address determine, so that decryption can repeat it.
class Encryptor {
 public:
  Encryptor(const Algebra& algebra, const Address& address, const Seed& seed);

  /// Writes the elements of C from `first` on, for these elements of A, and returns their bytes.
  ByteView mask(ByteSpan slot, std::size_t first, NttView row) const;
  /// Writes c.
  void seal(ByteSpan slot, NttView target) const;

 private:
  Algebra algebra_;
  Seed seed_;
  Coins coins_;
  Stream errors_;
  Ntt s_;
};

/// Returns c - y C, which is the encoded seed plus noise. `masked` holds the packed elements of C that the
/// key y meets. Throws Cause::damaged if a part is out of range.
Coeffs phase(NttView key, ByteView masked, ByteView slot);

/// `valid` depends on the secret key: combine it with the caller's own checks without a branch, and report
/// any failure in one way. Where it is false, the seed means nothing.
struct Decapsulated {
  Seed seed;
  bool valid = false;
};

/// Fujisaki and Okamoto's check decodes the seed, calls encrypt(seed, bytes) and compares exactly.
template <class Encrypt>
Decapsulated decapsulate(CoeffsView phase, ByteView slot, const Encrypt& encrypt) {
  Decapsulated result;
  decode(result.seed.bytes, phase);
  const Buffer again = phase.backend().allocate_host(slot.size());
  encrypt(result.seed, again.bytes());
  result.valid = same_bytes(again.bytes(), slot);
  return result;
}

}  // namespace latcrypt::lattice::dual_regev
