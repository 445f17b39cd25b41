#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "compact_math/encrypt.hpp"
#include "compact_math/graph.hpp"
#include "lattice/dual_regev.hpp"

namespace latcrypt::compact {

/// `valid` depends on the secret key: combine it with other checks without a branch, and report any failure
/// in one way. Where it is false, the seed means nothing.
using lattice::dual_regev::Decapsulated;

/// Returns the packed edge of this number. Any thread may call it, and the bytes must last as long as the
/// Decryptor's call does.
using EdgeSource = std::function<ByteView(std::size_t edge)>;

/// Opens files with one key. Any thread may call it. The public key and the graph must outlive it.
///
/// Its time depends on public data alone: the graph, the lists, and which wires were sent.
class Decryptor {
 public:
  /// It reads and transforms only the edges of a file's path, and keeps up to `cache_bytes` of those, at 48
  /// kB each. It calls check_path.
  Decryptor(const AuthorityElements& key, const Graph& graph, EdgeSource edges, std::size_t cache_bytes = 0);
  /// `edges` holds all that keygen wrote, and must outlive it. Throws Cause::damaged if the size is wrong.
  Decryptor(const AuthorityElements& key, const Graph& graph, ByteView edges, std::size_t cache_bytes = 0);

  /// Follows a path to the seed, encrypts again, and compares every byte that the file holds. A file without
  /// a path is not valid: ask Graph::find_path first, to tell the user so. It throws only as check_sizes
  /// does.
  [[nodiscard]] std::vector<Decapsulated> decrypt(std::span<const Ciphertext> batch) const;
  [[nodiscard]] Decapsulated decrypt(const Ciphertext& ciphertext) const {
    return decrypt({&ciphertext, 1})[0];
  }

  /// Returns for each file an element that starts with floor(q/2) times the seed's bits, plus noise. Nothing
  /// has checked it, so it serves only to measure that noise.
  [[nodiscard]] Coeffs phases(std::span<const Ciphertext> batch) const;

 private:
  /// These hold the factors of some edges. Those of a and a' are added up before they are transformed.
  struct Edges {
    Coeffs a;
    Coeffs a_prime;
    Ntt wire;
  };

  [[nodiscard]] Edges unpack(std::span<const std::size_t> numbers) const;
  [[nodiscard]] Coeffs phases(std::span<const Ciphertext> batch, std::vector<bool>& has_path) const;

  const AuthorityElements* key_;
  const Graph* graph_;
  EdgeSource packed_;
  BatchCache<std::size_t, Edges> unpacked_;
};

/// Opens any file of its authority, whatever its wires, and makes the same exact check. Without that check,
/// the result would be an oracle on the master secret.
[[nodiscard]] Decapsulated decrypt(const MasterKey& master, const Ciphertext& ciphertext);

}  // namespace latcrypt::compact
