#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "latcrypt/context.hpp"
#include "latcrypt/crypt.hpp"
#include "latcrypt/export.hpp"
#include "latcrypt/keys.hpp"
#include "latcrypt/policy.hpp"
#include "latcrypt/stream.hpp"

/// Key-policy attribute-based encryption: attributes on the data, a policy in the key.
/// Each function serves every key-policy scheme, and follows the key that it is given.
/// A key of another scheme or kind, or a policy over another schema, gives Cause::request.
namespace latcrypt::kpabe {

struct KeygenOptions {
  /// Allows a policy that always holds, whose key opens everything.
  bool all = false;
};

struct EvalOptions {
  bool armor = false;
};

/// The names of the key-policy schemes, and one line about each.
LATCRYPT_API std::vector<std::string> schemes();
LATCRYPT_API std::string summary(std::string_view scheme);

/// Makes an authority of one of schemes(), with parameters that suit the schema.
LATCRYPT_API KeyPair setup_scheme(Context& context, std::string_view scheme, const Schema& schema);
/// The same for the scheme "kpabe".
LATCRYPT_API KeyPair setup(Context& context, const Schema& schema);

/// The same authority under a schema whose enums and sets have gained values. Old keys and ciphertexts keep
/// working. No attribute may become restricted. The new public key lists no revocation, and so would let
/// revoked keys in again: if the authority has a ledger, use Ledger::extend().
LATCRYPT_API KeyPair extend(const SecretKey& master, const Schema& schema);

/// The keys of kpabe-compact come only from Ledger::issue().
LATCRYPT_API SecretKey keygen(Context& context, const SecretKey& master, const Policy& policy,
                              const KeygenOptions& options = {});

/// Streams in constant memory. Wrong attributes are refused before anything is read or written.
LATCRYPT_API void encrypt(Context& context, const PublicKey& key, const std::vector<std::string>& attributes,
                          Source& in, Sink& out, const EncryptOptions& options = {});
inline void encrypt(Context& context, const PublicKey& key, std::initializer_list<Attribute> attributes,
                    Source& in, Sink& out, const EncryptOptions& options = {}) {
  encrypt(context, key, Attributes(attributes), in, out, options);
}
LATCRYPT_API void encrypt(Context& context, const PublicKey& key, const std::vector<std::string>& attributes,
                          const EncryptSettings& settings, Source& in, Sink& out);
inline void encrypt(Context& context, const PublicKey& key, std::initializer_list<Attribute> attributes,
                    const EncryptSettings& settings, Source& in, Sink& out) {
  encrypt(context, key, Attributes(attributes), settings, in, out);
}

/// Equal Boolean functions give equal plans.
LATCRYPT_API Plan plan(Context& context, const PublicKey& key, const Policy& policy);

/// Shrinks a ciphertext to one that only keys for the plan's policy open, and copies the payload untouched.
/// Throws Cause::denied if the policy does not hold.
LATCRYPT_API void eval(Context& context, const Plan& plan, Source& in, Sink& out,
                       const EvalOptions& options = {});

/// The same for a policy that is used once. For several ciphertexts, make a plan.
LATCRYPT_API void eval(Context& context, const PublicKey& key, const Policy& policy, Source& in, Sink& out,
                       const EvalOptions& options = {});

}  // namespace latcrypt::kpabe
