#pragma once

#include "api/gpv/keys.hpp"
#include "latcrypt/stream.hpp"

namespace latcrypt::api::gpv {

/// Reads `message` to its end, and returns the hash that a signature by `key` covers.
Digest hash_message(const Engine& engine, const Label& key, const math::Salt& salt, Source& message);

/// Does the same for a message that is about to be signed as a file. Throws Cause::request if its signature
/// would also endorse a published batch.
Digest hash_to_sign(const Engine& engine, const Label& key, const math::Salt& salt, Source& message);

}  // namespace latcrypt::api::gpv
