#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace latcrypt::policy {

/// This JSON value keeps what schemas need and a plain parser drops: where it stands, the digits of a
/// number, and repeated keys.
struct Json {
  enum class Kind : std::uint8_t { null, boolean, number, string, array, object };

  Kind kind = Kind::null;
  /// The text is a string's content, or a number or a literal as written.
  std::string text;
  std::size_t offset = 0;
  /// An object has each key and then its value.
  std::vector<Json> items;
};

/// Throws Cause::request, with the line and column.
Json read_json(std::string_view text);

}  // namespace latcrypt::policy
