#pragma once

#include <string_view>

#include "lattice/authority.hpp"
#include "lattice/dual_regev.hpp"

// This is identity-based encryption (Gentry, Peikert and Vaikuntanathan, "Trapdoors for Hard Lattices and New
// Cryptographic Constructions", section 7.2), in the ring form of Gur et al., "Practical Applications of
// Improved Gaussian Sampling for Trapdoor Lattices". An identity here is any string of bytes that is not
// empty.
namespace latcrypt::ibe {

inline constexpr std::string_view kScheme = "ibe";

/// A user's key has this many elements, and so has the C in a slot.
inline std::size_t elements(const Gadget& gadget) { return gadget.k() + 2; }
inline std::size_t slot_bytes(const Gadget& gadget) {
  return lattice::dual_regev::slot_bytes(gadget.ring(), elements(gadget));
}

class PublicKey {
 public:
  /// `authority` is the id that files bind to, which covers the parameters and the lattice key.
  PublicKey(Backend& backend, const Gadget& gadget, ByteView lattice_key, const Digest& authority)
      : row_(backend, gadget, lattice_key), authority_(authority) {}

  [[nodiscard]] const lattice::PublicRow& row() const { return row_; }
  [[nodiscard]] const Digest& authority() const { return authority_; }
  /// Hashes an identity into the ring.
  [[nodiscard]] Ntt target(std::string_view identity) const;

 private:
  lattice::PublicRow row_;
  Digest authority_;
};

/// Returns Trapdoor::audit of the empty identity's key, for setup to store in the master key.
Seed audit(const PublicKey& key, const Seed& trapdoor_seed);

/// An Issuer gives one identity the same key every time. A few different ones would open other identities,
/// and two that are nearly equal would reveal the trapdoor.
class Issuer {
 public:
  /// Throws Cause::damaged if the trapdoor is not the public key's, and Cause::system unless this machine
  /// reproduces the audit.
  Issuer(PublicKey key, const Seed& trapdoor_seed, const Seed& stored_audit);

  /// Returns a short y with A y = target(identity).
  [[nodiscard]] Ntt keygen(std::string_view identity) const;

 private:
  PublicKey public_key_;
  Seed secret_;
  lattice::Trapdoor trapdoor_;
};

/// Fills slot number `index` of a ciphertext, which has slot_bytes. All slots may hold the same fresh seed.
void encrypt(const PublicKey& key, std::size_t index, std::string_view identity, const Seed& seed,
             ByteSpan slot);

/// Returns the encoded seed plus noise.
Coeffs phase(NttView user_key, ByteView slot);

/// Does not ask whose key this is: another identity's recovers noise, which is not valid.
lattice::dual_regev::Decapsulated decrypt(const PublicKey& key, NttView user_key, std::size_t index,
                                          std::string_view identity, ByteView slot);

}  // namespace latcrypt::ibe
