#pragma once

#include <utility>

#include "bgg_math/keys.hpp"

namespace latcrypt::bgg {

/// The packed parts of a ciphertext. Memory from Backend::allocate_host reaches a GPU fastest.
struct Ciphertext {
  policy::WireValues values;
  Buffer head;  ///< C_A and c_1, of Params::head_bytes
  /// Every C_i, of Params::wire_bytes each; or after evaluation C_f, of Params::row_bytes.
  Buffer body;
  bool evaluated = false;
};

/// Encapsulates a fresh `seed` under the wire values. The result is a function of the arguments, so that
/// decryption can repeat it. `authority` is the id that files bind to, which covers the lattice key and the
/// schema's layout.
Ciphertext encrypt(const AuthorityRows& key, const Digest& authority, const policy::WireValues& values,
                   const Seed& seed);
/// The same, and the SHA-256 of the body, which is made along the way.
std::pair<Ciphertext, Digest> encrypt_and_hash(const AuthorityRows& key, const Digest& authority,
                                               const policy::WireValues& values, const Seed& seed);

}  // namespace latcrypt::bgg
