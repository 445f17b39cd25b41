#pragma once

#include "base/hash.hpp"
#include "pre/packed.hpp"

// Fujisaki and Okamoto's transform for a file that has made no hop. Its coins derive from its seed, so the
// key's owner can encrypt the seed again and compare. `fingerprint` identifies the public key: equal coins
// under two keys would give the seed away.
namespace latcrypt::pre {

/// Fills `out`, which has room for one ciphertext of a seed.
void encapsulate(const Packed& out, const EncryptionKey& key, const Digest& fingerprint, const Seed& seed);

/// Returns whether encapsulate() gives exactly `in`, in constant time. The result depends on the secret key
/// that recovered the seed, so the caller must not branch on it.
[[nodiscard]] bool encapsulates(const Packed& in, const EncryptionKey& key, const Digest& fingerprint,
                                const Seed& seed);

}  // namespace latcrypt::pre
