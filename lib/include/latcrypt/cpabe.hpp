#pragma once

#include "latcrypt/context.hpp"
#include "latcrypt/crypt.hpp"
#include "latcrypt/export.hpp"
#include "latcrypt/keys.hpp"
#include "latcrypt/policy.hpp"
#include "latcrypt/stream.hpp"

/// In ciphertext-policy attribute-based encryption, a file carries a policy and a key holds attributes.
/// A key of another scheme or kind, or a policy over another schema, gives Cause::request.
namespace latcrypt::cpabe {

/// Makes an authority, for a schema of at most 1,024 bits.
LATCRYPT_API KeyPair setup(Context& context, const Schema& schema);

/// Returns the same authority under a schema whose enums and sets have gained values. Old keys and
/// ciphertexts keep working.
LATCRYPT_API KeyPair extend(const latcrypt::SecretKey& master, const Schema& schema);

LATCRYPT_API latcrypt::SecretKey keygen(Context& context, const latcrypt::SecretKey& master,
                                        const std::vector<std::string>& attributes);
inline latcrypt::SecretKey keygen(Context& context, const latcrypt::SecretKey& master,
                                  std::initializer_list<Attribute> attributes) {
  return keygen(context, master, Attributes(attributes));
}

/// The ciphertext has a part for each clause of the policy's cover; explain() gives their number and size. A
/// policy of over 256 clauses is refused before anything is read or written. Memory grows with one clause
/// only.
LATCRYPT_API void encrypt(Context& context, const latcrypt::PublicKey& key, const Policy& policy, Source& in,
                          Sink& out, const EncryptOptions& options = {});
LATCRYPT_API void encrypt(Context& context, const latcrypt::PublicKey& key, const Policy& policy,
                          const EncryptSettings& settings, Source& in, Sink& out);

}  // namespace latcrypt::cpabe
