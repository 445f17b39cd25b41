#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "latcrypt/bytes.hpp"

/// The two ways in which age writes bytes as text. Each decoder takes one spelling of a value, and no other.
namespace latcrypt::cli::age {

/// Bech32 (BIP 173) in lower case, without its limit of 90 characters.
std::string to_bech32(std::string_view prefix, ByteView bytes);
/// The text may be all in upper case, too. `prefix` is in lower case.
std::optional<Bytes> from_bech32(std::string_view prefix, std::string_view text);

/// Base64 without padding. File keys and passphrases pass through it, so no digit selects a branch or an
/// address.
SecretBytes to_base64(ByteView bytes);
std::optional<SecretBytes> from_base64(ByteView digits);

}  // namespace latcrypt::cli::age
