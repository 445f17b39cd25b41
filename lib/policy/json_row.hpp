#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace latcrypt::policy {

/// A cell is a value of a table, before any attribute reads it.
struct Cell {
  /// CSV has only texts. In JSON, `true` and `false` are texts too, and a list holds only single values.
  enum class Kind : std::uint8_t { text, number, null, list, nested };

  Kind kind = Kind::text;
  std::string text{};
  std::vector<std::string> items{};

  auto operator<=>(const Cell&) const = default;
};

/// A member is one column of a row of JSON Lines.
struct Member {
  std::string name;
  Cell cell;
  /// These lie in the row's text: the name with its quotes, and the value.
  std::string_view written_name;
  std::string_view written_value;
};

/// Returns the top-level members of a JSON object, in their order. Throws Cause::request, quoting none of the
/// text.
std::vector<Member> read_members_of(std::string_view line);

}  // namespace latcrypt::policy
