#pragma once

#include "bgg_math/wires.hpp"
#include "lattice/authority.hpp"
#include "policy/diagram.hpp"

namespace latcrypt::bgg {

/// A public key on one back end.
class AuthorityRows {
 public:
  /// Throws Cause::damaged if the lattice key is out of range.
  AuthorityRows(Backend& backend, const Params& params, ByteView lattice_key);

  [[nodiscard]] const Wires& wires() const { return wires_; }
  [[nodiscard]] const Params& params() const { return wires_.params(); }
  [[nodiscard]] const lattice::PublicRow& row() const { return row_; }
  [[nodiscard]] NttView beta() const { return beta_; }

  /// Keeps every B_i if they fit in `limit_bytes`, which pays from the second encryption on.
  void keep_rows(std::size_t limit_bytes);
  /// All the B_i, or nothing.
  [[nodiscard]] NttView kept_rows() const { return kept_rows_; }

 private:
  Wires wires_;
  lattice::PublicRow row_;
  Ntt beta_;
  Ntt kept_rows_;
};

lattice::Authority setup(Backend& backend, const Params& params, const Seed& coins);

/// A key for one policy f: short (alpha_A, alpha_B) with A alpha_A + B_f alpha_B = beta.
struct PolicyKey {
  policy::Diagram diagram;
  Ntt alpha;  ///< 2k + 2 wide; stored as `packed(alpha)`, of Params::alpha_bytes
  Ntt b_f;    ///< k wide; stored likewise, of Params::row_bytes
};

/// Computes B_f itself: a key for a B_f that someone else chose could open everything. So does the key of a
/// diagram that always holds, which the caller must mean. `coins` must be fresh. Throws Cause::damaged if the
/// trapdoor is not the public key's.
PolicyKey keygen(const AuthorityRows& key, const Seed& trapdoor_seed, policy::Diagram diagram,
                 const Seed& coins);

}  // namespace latcrypt::bgg
