#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "backend/batch_cache.hpp"
#include "compact_math/params.hpp"
#include "compact_math/wire.hpp"
#include "lattice/authority.hpp"

namespace latcrypt::compact {

/// Returns the public `lattice_key`, which is a seed and the packed a', and the master secret
/// `trapdoor_seed`. Both follow from `coins`.
lattice::Authority setup(Backend& backend, const Params& params, const Seed& coins);

/// Names an authority. It hashes no schema, so appending attributes changes no H(wire).
Digest authority_of(const Params& params, ByteView lattice_key);

/// Holds the public elements on one back end. Any thread may call it, and it must not outlive the back end.
class AuthorityElements {
 public:
  using Hashed = BatchCache<Wire, Ntt>::Item;

  /// It keeps up to `cache_bytes` of H(wire), at 16 kB each, which pays from the second file on. Throws
  /// Cause::damaged if the key has the wrong size or is out of range.
  AuthorityElements(Backend& backend, const Params& params, ByteView lattice_key,
                    std::size_t cache_bytes = 0);

  [[nodiscard]] const Params& params() const { return params_; }
  [[nodiscard]] const Algebra& algebra() const { return algebra_; }
  [[nodiscard]] const Digest& authority() const { return authority_; }

  [[nodiscard]] NttView a() const { return a_and_u_[0]; }
  [[nodiscard]] NttView a_prime() const { return a_prime_; }
  [[nodiscard]] NttView u() const { return a_and_u_[1]; }

  /// H(wire) is what hash_to_ring makes of this stream.
  [[nodiscard]] Stream stream_of(const Wire& wire) const;
  /// Returns H(wire) for each wire.
  [[nodiscard]] std::vector<Hashed> hash(std::span<const Wire> wires) const;

 private:
  Params params_;
  Algebra algebra_;
  Digest authority_;
  Ntt a_and_u_;
  Ntt a_prime_;
  BatchCache<Wire, Ntt> hashed_;
};

/// Holds the master secret beside its public key, which must outlive it. Any thread may call it.
class MasterKey {
 public:
  /// Throws Cause::damaged unless the seed is that of this public key's trapdoor.
  MasterKey(const AuthorityElements& public_key, const Seed& trapdoor_seed);

  [[nodiscard]] const AuthorityElements& public_key() const { return *public_key_; }
  [[nodiscard]] const Seed& seed() const { return seed_; }
  [[nodiscard]] const lattice::CompactTrapdoor& trapdoor() const { return trapdoor_; }

 private:
  const AuthorityElements* public_key_;
  Seed seed_;
  lattice::CompactTrapdoor trapdoor_;
};

}  // namespace latcrypt::compact
