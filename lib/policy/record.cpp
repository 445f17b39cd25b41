#include "policy/record.hpp"

#include <algorithm>
#include <optional>

#include "policy/number_cell.hpp"
#include "policy/text.hpp"

namespace latcrypt::policy {
namespace {

void sort_members(Codes& members) {
  std::ranges::sort(members);
  members.erase(std::unique(members.begin(), members.end()), members.end());
}

void assign(const Schema& schema, std::string_view assignment, std::vector<std::optional<Codes>>& given) {
  const std::size_t equals = assignment.find('=');
  const std::size_t index = schema.index_of(trim(assignment.substr(0, equals)));
  const Attribute& attribute = schema.attributes()[index];
  const bool bare = equals == std::string_view::npos;
  if (bare && attribute.type != Type::boolean) {
    refuse(attribute.name + " needs a value, as in " + attribute.name + "=" + attribute.text_of(0));
  }

  Codes codes = bare ? Codes{1} : read_value(attribute, trim(assignment.substr(equals + 1)));
  std::optional<Codes>& earlier = given[index];
  if (earlier && attribute.type == Type::set) {
    codes.insert(codes.end(), earlier->begin(), earlier->end());
    sort_members(codes);
  } else if (earlier && *earlier != codes) {
    refuse(attribute.name + " is given two different values; only a set takes several");
  }
  earlier = std::move(codes);
}

}  // namespace

Codes read_value(const Attribute& attribute, std::string_view text) {
  if (attribute.type != Type::set) return {attribute.code_of(text)};
  Codes members;
  while (!text.empty()) {
    const std::string_view member = text.substr(0, text.find(';'));
    if (!trim(member).empty()) members.push_back(attribute.code_of(trim(member)));
    text.remove_prefix(member.size());
    take_prefix(text, ";");
  }
  sort_members(members);
  return members;
}

Codes omitted_value(const Attribute& attribute) {
  if (attribute.default_codes) return *attribute.default_codes;
  if (attribute.type == Type::boolean && !attribute.required) return {0};
  if (attribute.type == Type::set && !attribute.required) return {};
  refuse(attribute.name + " has no value, and " + (attribute.required ? "is required" : "no default"));
}

WireValues encode_attributes(const Schema& schema, std::span<const std::string> assignments) {
  std::vector<std::optional<Codes>> given(schema.attributes().size());
  for (const std::string& assignment : assignments) assign(schema, assignment, given);

  WireValues wires(schema.wires());
  for (std::size_t i = 0; i < given.size(); ++i) {
    const Attribute& attribute = schema.attributes()[i];
    const std::optional<Codes>& codes = given[i];
    attribute.store(codes ? *codes : omitted_value(attribute), wires);
  }
  return wires;
}

std::vector<std::string> attribute_doubts(const Schema& schema, std::span<const std::string> assignments) {
  std::vector<std::string> doubts;
  for (const std::string_view assignment : assignments) {
    const std::size_t equals = assignment.find('=');
    const Attribute& attribute = schema.attributes()[schema.index_of(trim(assignment.substr(0, equals)))];
    if (attribute.type != Type::number) continue;
    if (const auto doubt = thousands_doubt(trim(assignment.substr(equals + 1)), *attribute.scale))
      doubts.push_back(attribute.name + ": " + *doubt);
  }
  return doubts;
}

std::vector<NamedValue> name_attributes(const Schema& schema, std::span<const std::uint8_t> wires) {
  if (wires.size() != schema.wires() || std::ranges::max(wires) >= kRadix) {
    throw Error(Cause::damaged, "the attributes do not fit the schema");
  }
  std::vector<NamedValue> named;
  for (const Attribute& attribute : schema.attributes()) {
    named.push_back({attribute.name, attribute.type, {}});
    for (const std::uint64_t code : attribute.load(wires))
      named.back().values.push_back(attribute.text_of(code));
  }
  return named;
}

}  // namespace latcrypt::policy
