#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "latcrypt/context.hpp"
#include "latcrypt/crypt.hpp"
#include "latcrypt/export.hpp"
#include "latcrypt/keys.hpp"
#include "latcrypt/stream.hpp"

/// In identity-based encryption, any name is a public key. An identity is printable UTF-8 of up to 1,024
/// bytes, taken without blanks around it, in NFC, and in ASCII lower case. Any other gives Cause::request, as
/// does a key of another scheme or kind.
namespace latcrypt::ibe {

LATCRYPT_API KeyPair setup(Context& context);

/// One identity always gets the same key. Throws Cause::system if this machine's floating-point arithmetic
/// differs from that at setup.
LATCRYPT_API latcrypt::SecretKey keygen(Context& context, const latcrypt::SecretKey& master,
                                        std::string_view identity);

/// Encrypts for 1 to 4,096 identities, whether or not they have keys yet. The ciphertext names them. Streams
/// in constant memory.
LATCRYPT_API void encrypt(Context& context, const latcrypt::PublicKey& key,
                          const std::vector<std::string>& identities, Source& in, Sink& out,
                          const EncryptOptions& options = {});
LATCRYPT_API void encrypt(Context& context, const latcrypt::PublicKey& key,
                          const std::vector<std::string>& identities, const EncryptSettings& settings,
                          Source& in, Sink& out);

}  // namespace latcrypt::ibe
