#pragma once

#include <span>
#include <vector>

#include "compact_math/authority.hpp"
#include "compact_math/wire_list.hpp"

namespace latcrypt::compact {

/// An Encryption asks for one seed to be encrypted. `head` has Params::head_bytes, and `wires` has
/// Params::wire_bytes for each wire of the list.
struct Encryption {
  Seed seed;
  const WireList* list;
  ByteSpan head;
  ByteSpan wires;
};

/// A Ciphertext is a file's lattice part as a reader gets it. `wires` holds the packed wires that were sent,
/// in the list's order.
struct Ciphertext {
  const WireList* list;
  Sent sent;
  ByteView head;
  ByteView wires;
};

/// Writes a s, a' s, u s + floor(q/2) seed, and H(wire) s for each wire, each with its own error. All the
/// coins follow from the seed, the authority and the whole list, so one s never serves two lists.
void encrypt(const AuthorityElements& key, std::span<const Encryption> batch);
inline void encrypt(const AuthorityElements& key, const Seed& seed, const WireList& list, ByteSpan head,
                    ByteSpan wires) {
  const Encryption one{seed, &list, head, wires};
  encrypt(key, {&one, 1});
}

/// Throws Cause::damaged unless the bitmap fits the list, and the bytes fit both.
void check_sizes(const Params& params, const Ciphertext& ciphertext);

/// Encrypts each seed again, and says in constant time whether that gives every byte that the ciphertext
/// holds (Fujisaki and Okamoto's check). The ciphertexts have passed check_sizes.
Secret<std::uint8_t> match_encryptions(const AuthorityElements& key, std::span<const Seed> seeds,
                                       std::span<const Ciphertext> batch);

}  // namespace latcrypt::compact
