#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "policy/schema.hpp"

namespace latcrypt::policy {

/// The wire values of a record given as `urgent`, `weather=snow`, `tags=hr`, `tags=legal`, ... with the
/// defaults filled in. Throws Cause::request.
WireValues encode_attributes(const Schema& schema, std::span<const std::string> assignments);

/// A warning for each of those assignments, once they are accepted, whose number may be misread.
std::vector<std::string> attribute_doubts(const Schema& schema, std::span<const std::string> assignments);

struct NamedValue {
  std::string name;
  Type type = Type::boolean;
  /// One text, or the members of a set. A bool reads `true` or `false`.
  std::vector<std::string> values;
};

/// Every attribute of a record, in the schema's order. Throws Cause::damaged if the wires do not fit the
/// schema.
std::vector<NamedValue> name_attributes(const Schema& schema, std::span<const std::uint8_t> wires);

/// A value as typed, which for a set lists its members as `hr;legal`.
Codes read_value(const Attribute& attribute, std::string_view text);
/// What an attribute that was left out stands for. Throws Cause::request if it must be given.
Codes omitted_value(const Attribute& attribute);

}  // namespace latcrypt::policy
