#pragma once

#include <array>

#include "gpv/params.hpp"
#include "lattice/authority.hpp"

// Hash-and-sign signatures (Gentry, Peikert and Vaikuntanathan, "Trapdoors for Hard Lattices and New
// Cryptographic Constructions", section 6.2), in the ring form of Gur et al., "Practical Applications of
// Improved Gaussian Sampling for Trapdoor Lattices".
namespace latcrypt::gpv {

using Salt = std::array<std::uint8_t, 32>;

/// Takes the message next; the result is what is signed. A salt must be fresh: two preimages of one hash
/// differ by a short vector of the lattice. It comes first, so that no collision found beforehand is of use.
Sha256 message_hash(const Digest& fingerprint, const Salt& salt);

class Verifier {
 public:
  Verifier(Backend& backend, const Params& params, ByteView lattice_key)
      : params_(params), row_(backend, params.gadget, lattice_key) {}

  [[nodiscard]] const Params& params() const { return params_; }
  [[nodiscard]] const lattice::PublicRow& row() const { return row_; }

  /// The element u that a signature y must reach: A y = u.
  [[nodiscard]] Ntt target(const Digest& hash) const;
  /// A signature leaves out the first element of y, which the equation determines since A starts with 1.
  [[nodiscard]] Coeffs first_element(const Digest& hash, std::span<const std::int64_t> others) const;

  /// `vector` has Params::vector_bytes.
  [[nodiscard]] bool verify(const Digest& hash, ByteView vector) const;

 private:
  Params params_;
  lattice::PublicRow row_;
};

/// Any thread may call it.
class Signer {
 public:
  /// Throws Cause::damaged if the trapdoor is not the public key's.
  Signer(Backend& backend, const Params& params, const lattice::Authority& keys)
      : verifier_(backend, params, keys.lattice_key),
        trapdoor_(verifier_.row().open(keys.trapdoor_seed, params.widths)) {}

  /// The offline step. `coins` must be fresh.
  [[nodiscard]] lattice::Perturbation prepare(const Seed& coins) const {
    return trapdoor_.perturb(Coins(coins));
  }
  /// The online step: the vector of a signature.
  [[nodiscard]] Bytes sign(const Digest& hash, lattice::Perturbation prepared) const;

 private:
  Verifier verifier_;
  lattice::Trapdoor trapdoor_;
};

}  // namespace latcrypt::gpv
