#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "age/client.hpp"
#include "latcrypt/context.hpp"
#include "latcrypt/keys.hpp"

/// The stanza in an age file's header: a latcrypt ciphertext of the file's key.
namespace latcrypt::cli::age {

inline constexpr std::string_view kStanzaType = "latcrypt";
inline constexpr std::size_t kFileKeyBytes = 16;

/// `terms` are those of a Recipient.
Stanza wrap(Context& context, const PublicKey& key, const std::vector<std::string>& terms, ByteView file_key);

/// Returns whose keys may open a stanza of our type, or nothing if only a later release can tell. Throws
/// Cause::damaged if it is malformed.
std::optional<std::string> authority_of(const Stanza& stanza);

/// Returns the file key. It throws as decrypt() does.
SecretBytes unwrap(Context& context, const SecretKey& key, const Stanza& stanza);

}  // namespace latcrypt::cli::age
