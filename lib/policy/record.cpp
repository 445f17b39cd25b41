#include "policy/record.hpp"

#include <algorithm>
#include <optional>

#include <utility>
#include "policy/text.hpp"

namespace latcrypt::policy {
namespace {

void sort_members(Codes& members) {
  std::ranges::sort(members);
  members.erase(std::unique(members.begin(), members.end()), members.end());
}

void assign(const Schema& schema, std::string_view assignment, std::vector<std::optional<Codes>>& given,
            const Warn& warn) {
  const std::size_t equals = assignment.find('=');
  const std::size_t index = schema.index_of(trim(assignment.substr(0, equals)));
  const Attribute& attribute = schema.attributes()[index];
  const bool bare = equals == std::string_view::npos;
  if (bare && attribute.type != Type::boolean) {
    refuse_attribute(attribute.name,
                     attribute.name + " needs a value, as in " + attribute.name + "=" + attribute.text_of(0));
  }

  auto [codes, warning] = read_value(attribute, bare ? "true" : trim(assignment.substr(equals + 1)));
  if (warning && warn) warn(attribute.name + ": " + *warning);
  std::optional<Codes>& earlier = given[index];
  if (earlier && attribute.type == Type::set) {
    codes.insert(codes.end(), earlier->begin(), earlier->end());
    sort_members(codes);
  } else if (earlier && *earlier != codes) {
    refuse_attribute(attribute.name,
                     attribute.name + " is given two different values; only a set takes several");
  }
  earlier = std::move(codes);
}

}  // namespace

ParsedValue read_value(const Attribute& attribute, std::string_view text) {
  if (attribute.type != Type::set) {
    Place place = attribute.read(text);
    return {{place.code}, std::move(place.warning)};
  }
  Codes members;
  while (!text.empty()) {
    const std::string_view member = text.substr(0, text.find(';'));
    if (!trim(member).empty()) members.push_back(attribute.read(trim(member)).code);
    text.remove_prefix(member.size());
    take_prefix(text, ";");
  }
  sort_members(members);
  return {std::move(members), {}};
}

Codes omitted_value(const Attribute& attribute) {
  if (attribute.default_codes) return *attribute.default_codes;
  if (attribute.type == Type::boolean && !attribute.required) return {0};
  if (attribute.type == Type::set && !attribute.required) return {};
  refuse_attribute(attribute.name, attribute.name + " has no value, and " +
                                       (attribute.required ? "is required" : "no default"));
}

WireValues encode_attributes(const Schema& schema, std::span<const std::string> assignments,
                             const Warn& warn) {
  std::vector<std::optional<Codes>> given(schema.attributes().size());
  for (const std::string& assignment : assignments) assign(schema, assignment, given, warn);

  WireValues wires(schema.wires());
  for (std::size_t i = 0; i < given.size(); ++i) {
    const Attribute& attribute = schema.attributes()[i];
    const std::optional<Codes>& codes = given[i];
    attribute.store(codes ? *codes : omitted_value(attribute), wires);
  }
  return wires;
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
