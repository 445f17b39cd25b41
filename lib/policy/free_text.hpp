#pragma once

#include <compare>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// The types `text` and `tags` have values that no schema lists. They take no bits.
namespace latcrypt::policy {

inline constexpr std::size_t kMaxTextBytes = 1024;
/// One attribute may have so many tags in a record.
inline constexpr std::size_t kMaxTags = 256;
/// A record may have so many texts and tags in all.
inline constexpr std::size_t kMaxTexts = 1024;
/// A schema may have so many attributes of the two types.
inline constexpr std::size_t kMaxTextAttributes = 256;

/// A Text is the value of a `text` attribute, or one tag.
struct Text {
  /// This is the attribute's index in the schema, which no extension changes.
  std::size_t attribute = 0;
  /// The text is trimmed, in NFC, and in the case as typed. It is never empty.
  std::string text;

  auto operator<=>(const Text&) const = default;
};

/// Returns the form in which a text is matched and hashed: trimmed, in NFC, then in ASCII lower case. Fold a
/// text only once, since a lower-case letter may compose with an accent that its capital did not.
std::string fold(std::string_view text);

/// Returns a typed text or tag as a record holds it, which may be empty. Throws Cause::request.
std::string read_text(std::string_view text, bool is_tag);

/// Sorts the texts of one attribute by their folded form, and keeps the first spelling of each.
void sort_texts(std::vector<std::string>& texts);

/// Throws Cause::damaged unless the texts have the form, the order and the limits of a record's.
void check_texts(std::span<const Text> texts);

}  // namespace latcrypt::policy
