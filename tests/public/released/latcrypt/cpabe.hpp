#pragma once

#include "latcrypt/context.hpp"
#include "latcrypt/crypt.hpp"
#include "latcrypt/export.hpp"
#include "latcrypt/keys.hpp"
#include "latcrypt/policy.hpp"
#include "latcrypt/stream.hpp"

/// Ciphertext-policy attribute-based encryption: a policy on the data, attributes in the key.
/// A key of another scheme or kind, or a policy over another schema, gives Cause::request.
namespace latcrypt::cpabe {

/// Makes an authority, for a schema of at most 1,024 bits.
LATCRYPT_API KeyPair setup(Context& context, const Schema& schema);

/// The same authority under a schema whose enums and sets have gained values. Old keys and ciphertexts keep
/// working.
LATCRYPT_API KeyPair extend(const latcrypt::SecretKey& master, const Schema& schema);

LATCRYPT_API latcrypt::SecretKey keygen(Context& context, const latcrypt::SecretKey& master,
                                        const Attributes& attributes);

/// The ciphertext has a part for each clause of the policy's cover; explain() gives their number and size. A
/// policy of over 256 clauses is refused before anything is read or written. Memory grows with one clause
/// only.
LATCRYPT_API void encrypt(Context& context, const latcrypt::PublicKey& key, const Policy& policy, Source& in,
                          Sink& out, const EncryptOptions& options = {});

}  // namespace latcrypt::cpabe
