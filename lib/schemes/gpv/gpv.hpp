#pragma once

#include <array>
#include <optional>

#include "gpv/params.hpp"
#include "lattice/authority.hpp"

// These are hash-and-sign signatures (Gentry, Peikert and Vaikuntanathan, "Trapdoors for Hard Lattices and
// New Cryptographic Constructions", section 6.2), in the ring form of Gur et al., "Practical Applications of
// Improved Gaussian Sampling for Trapdoor Lattices".
namespace latcrypt::gpv {

using Salt = std::array<std::uint8_t, 32>;

/// Starts the hash that is signed; the caller adds the message. The salt comes first, so that no collision
/// found beforehand is of use. Each new use of a GPV key needs a label of its own in place of this
/// function's, or a signed file could pass for it.
Sha256 message_hash(const Digest& fingerprint, const Salt& salt);

/// One signature takes both its salt and its coins from this secret. Two preimages of one hash would
/// differ by a short vector of the lattice, so a salt must never return without its coins.
struct Nonce {
  Seed seed;

  [[nodiscard]] Salt salt() const;
};

class Verifier {
 public:
  Verifier(Backend& backend, const Params& params, ByteView lattice_key)
      : params_(params), row_(backend, params.gadget, lattice_key) {}

  [[nodiscard]] const Params& params() const { return params_; }
  [[nodiscard]] const lattice::PublicRow& row() const { return row_; }

  /// Returns the element u that a signature y must reach: A y = u.
  [[nodiscard]] Ntt target(const Digest& hash) const;
  /// A signature leaves out the first element of y, which the equation determines since A starts with 1.
  [[nodiscard]] Coeffs first_element(const Digest& hash, std::span<const std::int64_t> others) const;

  /// `vector` has Params::vector_bytes.
  [[nodiscard]] bool verify(const Digest& hash, ByteView vector) const;

 private:
  Params params_;
  lattice::PublicRow row_;
};

/// Several threads may use one Signer at once.
class Signer {
 public:
  /// Throws Cause::damaged if the trapdoor is not the public key's.
  Signer(Backend& backend, const Params& params, const lattice::Authority& keys)
      : verifier_(backend, params, keys.lattice_key),
        secret_(keys.trapdoor_seed),
        trapdoor_(verifier_.row().open(keys.trapdoor_seed, params.widths)) {}

  /// Hashes the secret key with fresh bytes from the system.
  [[nodiscard]] Nonce nonce() const;
  /// Returns the vector of a signature, for a hash that was salted by `nonce`. The coins depend on that hash,
  /// so a nonce that a restored snapshot repeats does no harm.
  [[nodiscard]] Bytes sign(const Digest& hash, const Nonce& nonce) const;

  /// These are the same in two steps, offline and online. The coins cannot depend on the hash, so they must
  /// be fresh.
  [[nodiscard]] lattice::Perturbation prepare(const Seed& coins) const {
    return trapdoor_.perturb(Coins(coins));
  }
  [[nodiscard]] Bytes sign(const Digest& hash, lattice::Perturbation prepared) const;

 private:
  [[nodiscard]] std::optional<Bytes> try_to_sign(const Digest& hash, lattice::Perturbation prepared) const;

  Verifier verifier_;
  Seed secret_;
  lattice::Trapdoor trapdoor_;
};

}  // namespace latcrypt::gpv
