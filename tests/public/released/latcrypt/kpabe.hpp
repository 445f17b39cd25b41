#pragma once

#include "latcrypt/context.hpp"
#include "latcrypt/crypt.hpp"
#include "latcrypt/export.hpp"
#include "latcrypt/keys.hpp"
#include "latcrypt/policy.hpp"
#include "latcrypt/stream.hpp"

/// Key-policy attribute-based encryption: attributes on the data, a policy in the key.
/// A key of another scheme or kind, or a policy over another schema, gives Cause::request.
namespace latcrypt::kpabe {

struct KeygenOptions {
  /// Allows a policy that always holds, whose key opens everything.
  bool all = false;
};

struct EvalOptions {
  bool armor = false;
};

/// Makes an authority, with parameters that suit the schema.
LATCRYPT_API KeyPair setup(Context& context, const Schema& schema);

/// The same authority under a schema whose enums and sets have gained values. Old keys and ciphertexts keep
/// working.
LATCRYPT_API KeyPair extend(const latcrypt::SecretKey& master, const Schema& schema);

LATCRYPT_API latcrypt::SecretKey keygen(Context& context, const latcrypt::SecretKey& master,
                                        const Policy& policy, const KeygenOptions& options = {});

/// Streams in constant memory. Wrong attributes are refused before anything is read or written.
LATCRYPT_API void encrypt(Context& context, const latcrypt::PublicKey& key, const Attributes& attributes,
                          Source& in, Sink& out, const EncryptOptions& options = {});

/// Equal Boolean functions give equal plans.
LATCRYPT_API latcrypt::Plan plan(Context& context, const latcrypt::PublicKey& key, const Policy& policy);

/// Shrinks a ciphertext to one that only keys for the plan's policy open, and copies the payload untouched.
/// Throws Cause::denied if the policy does not hold.
LATCRYPT_API void eval(Context& context, const latcrypt::Plan& plan, Source& in, Sink& out,
                       const EvalOptions& options = {});

/// The same for a policy that is used once. For several ciphertexts, make a plan.
LATCRYPT_API void eval(Context& context, const latcrypt::PublicKey& key, const Policy& policy, Source& in,
                       Sink& out, const EvalOptions& options = {});

}  // namespace latcrypt::kpabe
