#pragma once

#include <span>
#include <string_view>

#include "base/trailing_hash.hpp"
#include "cpabe/params.hpp"
#include "lattice/authority.hpp"
#include "lattice/dual_regev.hpp"

// This is ciphertext-policy encryption for an AND of bit values (Zhang and Zhang, "A Ciphertext Policy
// Attribute-Based Encryption Scheme without Pairings"), in the ring form of Gur et al., "Practical
// Applications of Improved Gaussian Sampling for Trapdoor Lattices". Bit i of the schema has a public row
// B_(i,v) for each value v.
namespace latcrypt::cpabe {

inline constexpr std::string_view kScheme = "cpabe";

class PublicKey {
 public:
  /// `authority` is the id that files bind to, which covers the lattice key and the schema's layout.
  PublicKey(Backend& backend, const Params& params, ByteView lattice_key, const Digest& authority);

  [[nodiscard]] const Params& params() const { return params_; }
  [[nodiscard]] const lattice::PublicRow& row() const { return row_; }
  [[nodiscard]] const Digest& authority() const { return authority_; }
  [[nodiscard]] NttView beta() const { return beta_; }

  /// Returns the B_(i,v) with these numbers 2i + v, each k wide, expanded from the seed.
  [[nodiscard]] Ntt rows(std::span<const std::size_t> numbers) const;

 private:
  Params params_;
  lattice::PublicRow row_;
  Digest authority_;
  Ntt beta_;
  Stream row_stream_;
};

/// A key is a short (omega_A, omega_1, ...) with A omega_A + sum B_(i, bits[i]) omega_i = beta.
struct UserKey {
  policy::Bits bits;
  Ntt omega;
};

/// Equal `coins` for different bits would reveal the trapdoor: see hedged_seed(). The coins tie a key's parts
/// together, so that parts of two keys open nothing.
UserKey keygen(const PublicKey& key, const lattice::Trapdoor& trapdoor, const policy::Bits& bits,
               const Seed& coins);

/// Fills slot number `index` of a ciphertext, which has Params::slot_bytes. All slots may hold the same fresh
/// seed. Each has an s of its own: with a shared one, the bits 10 would open "11 or 00".
void encrypt(
    const PublicKey& key, std::size_t index, const policy::Clause& clause, const Seed& seed, ByteSpan slot,
    const OnWritten& written = [](ByteView) {});

/// Returns the encoded seed plus noise.
Coeffs phase(const Params& params, const UserKey& user, const policy::Clause& clause, ByteView slot);

/// Does not ask whether the clause admits the key: if it does not, the result is noise, which is not valid.
lattice::dual_regev::Decapsulated decrypt(const PublicKey& key, const UserKey& user, std::size_t index,
                                          const policy::Clause& clause, ByteView slot);

}  // namespace latcrypt::cpabe
