#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "policy/free_text.hpp"
#include "policy/schema.hpp"

namespace latcrypt::policy {

/// This takes a sentence on what was accepted, but may be a mistake.
using Warn = std::function<void(const std::string&)>;

/// A record has the attributes of one file or row. Two that differ only in a text's case are not equal,
/// though every policy treats them alike.
struct Record {
  WireValues wires{};
  /// The texts are sorted by attribute and then by their folded form, which does not repeat.
  std::vector<Text> texts{};

  auto operator<=>(const Record&) const = default;
};

/// Reads a record given as `urgent`, `weather=snow`, `tags=hr`, `tags=legal`, ... with the defaults filled
/// in. Throws Cause::request.
Record read_record(const Schema& schema, std::span<const std::string> assignments, const Warn& warn = {});
/// Returns that record's wires. Throws Cause::request for a schema with texts.
WireValues encode_attributes(const Schema& schema, std::span<const std::string> assignments,
                             const Warn& warn = {});

struct NamedValue {
  std::string name;
  Type type = Type::boolean;
  /// A set or tags has a text for each member, and any other type has one. A bool reads `true` or `false`.
  std::vector<std::string> values;
};

/// Names the attributes of a record, in the schema's order. The record may be of an older or a newer
/// extension: what only one of the two has is left out, as is a missing value or text.
std::vector<NamedValue> name_attributes(const Schema& schema, const Record& record);
/// Names every attribute. Throws Cause::damaged if the wires do not fit the schema, or it has texts.
std::vector<NamedValue> name_attributes(const Schema& schema, std::span<const std::uint8_t> wires);

struct ParsedValue {
  AttributeValue value;
  std::optional<std::string> warning;
};

/// These throw Cause::request. The first reads a value as typed, where members are listed as `hr;legal`. The
/// second reads the members of a set or tags, or the one value of a text, and passes over empty ones.
ParsedValue read_value(const Attribute& attribute, std::string_view text);
AttributeValue read_members(const Attribute& attribute, std::span<const std::string> members);
/// Returns the value that the assignments give each attribute, if any. Throws Cause::request.
std::vector<std::optional<AttributeValue>> read_assignments(const Schema& schema,
                                                            std::span<const std::string> assignments,
                                                            const Warn& warn);
/// Returns what an attribute that was left out stands for. Throws Cause::request if it must be given.
AttributeValue omitted_value(const Attribute& attribute);
/// Adds the value of the attribute with that index. Call it once for each attribute, in the schema's order.
void store_value(const Schema& schema, std::size_t index, const AttributeValue& value, Record& record);
/// Returns what store_value() added, or nothing if the record has no wires for the attribute. A text or tags
/// that the record lacks comes back empty.
std::optional<AttributeValue> load_value(const Schema& schema, std::size_t index, const Record& record);

}  // namespace latcrypt::policy
