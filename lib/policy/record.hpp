#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <functional>
#include <optional>
#include "policy/schema.hpp"

namespace latcrypt::policy {

/// This takes a sentence on what was accepted, but may be a mistake.
using Warn = std::function<void(const std::string&)>;

/// Returns the wire values of a record given as `urgent`, `weather=snow`, `tags=hr`, `tags=legal`, ... with
/// the defaults filled in. Throws Cause::request.
WireValues encode_attributes(const Schema& schema, std::span<const std::string> assignments,
                             const Warn& warn = {});

struct NamedValue {
  std::string name;
  Type type = Type::boolean;
  /// A set has a text for each member, and any other type has one. A bool reads `true` or `false`.
  std::vector<std::string> values;
};

/// Names every attribute of a record, in the schema's order. Throws Cause::damaged if the wires do not fit
/// the schema.
std::vector<NamedValue> name_attributes(const Schema& schema, std::span<const std::uint8_t> wires);

struct ParsedValue {
  Codes codes;
  std::optional<std::string> warning;
};

/// Reads a value as typed. A set lists its members as `hr;legal`.
ParsedValue read_value(const Attribute& attribute, std::string_view text);
/// Returns what an attribute that was left out stands for. Throws Cause::request if it must be given.
Codes omitted_value(const Attribute& attribute);

}  // namespace latcrypt::policy
