#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

/// Recipients and identities, as formats/spec/age.md has them. A key is too long for age's strings, so they
/// say where it is. The functions throw Cause::request.
namespace latcrypt::cli::age {

inline constexpr std::string_view kRecipientPrefix = "age1latcrypt";
inline constexpr std::string_view kIdentityPrefix = "age-plugin-latcrypt-";
/// age passes over a longer line in a file of recipients.
inline constexpr std::size_t kLongestAddress = 8192;

struct KeyPlace {
  /// 64 hexadecimal digits.
  std::string authority;
  /// It is absolute, since age starts a plugin in a folder of its own choice.
  std::string path;
};

struct Recipient {
  KeyPlace key;
  /// A public key with a lower revision has forgotten a revocation.
  std::uint32_t revision = 0;
  /// Whether the file may also have recipients that a quantum computer would break.
  bool allows_classic = false;
  /// The file's attributes, or its policy alone, or its identities, as the key's scheme needs.
  std::vector<std::string> terms{};
};

std::string recipient_text(const Recipient& recipient);
Recipient parse_recipient(std::string_view text);

std::string identity_text(const KeyPlace& key);
KeyPlace parse_identity(std::string_view text);

}  // namespace latcrypt::cli::age
