#pragma once

#include <optional>
#include <string>

#include "latcrypt/export.hpp"
#include "latcrypt/keys.hpp"
#include "latcrypt/policy.hpp"
#include "latcrypt/stream.hpp"

namespace latcrypt {

/// The same facts in two forms. Each ends in a newline, and is safe to print on a terminal.
struct Report {
  std::string json;  ///< One object.
  std::string text;  ///< "name: value" lines.
};

struct InspectOptions {
  /// Names a ciphertext's attributes. A file of another authority gives Cause::authority.
  std::optional<PublicKey> public_key{};
};

/// Describes any file: kind, scheme, params (n, log_q, security_bits), fingerprint and more. It shows no
/// secret, needs no passphrase, and does not authenticate a payload.
LATCRYPT_API Report inspect(Source& in, const InspectOptions& options = {});

/// Whether it starts with the sound header of a secret key, of any kind. Only a failure to read throws.
LATCRYPT_API bool is_secret_key(Source& in);

/// How a policy was understood, its size, and what it costs under the key's scheme.
LATCRYPT_API Report explain(const PublicKey& key, const Policy& policy);

}  // namespace latcrypt
