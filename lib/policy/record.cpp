#include "policy/record.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include <fmt/core.h>
#include "policy/text.hpp"

namespace latcrypt::policy {
namespace {

void sort_members(const Attribute& attribute, AttributeValue& members) {
  std::ranges::sort(members.codes);
  members.codes.erase(std::unique(members.codes.begin(), members.codes.end()), members.codes.end());
  sort_texts(members.texts);
  if (members.texts.size() > kMaxTags) {
    refuse_attribute(attribute.name, fmt::format("{} has {} tags, over the limit of {}", attribute.name,
                                                 members.texts.size(), kMaxTags));
  }
}

bool same_value(const AttributeValue& a, const AttributeValue& b) {
  return a.codes == b.codes && std::ranges::equal(a.texts, b.texts, {}, fold, fold);
}

void assign(const Schema& schema, std::string_view assignment,
            std::vector<std::optional<AttributeValue>>& given, const Warn& warn) {
  const std::size_t equals = assignment.find('=');
  const std::size_t index = schema.index_of(trim(assignment.substr(0, equals)));
  const Attribute& attribute = schema.attributes()[index];
  const bool bare = equals == std::string_view::npos;
  if (bare && attribute.type != Type::boolean) {
    refuse_attribute(attribute.name, attribute.name + " needs a value, as in " + attribute.name + "=" +
                                         (attribute.is_text() ? "TEXT" : attribute.text_of(0)));
  }

  auto [value, warning] = read_value(attribute, bare ? "true" : trim(assignment.substr(equals + 1)));
  if (warning && warn) warn(attribute.name + ": " + *warning);
  std::optional<AttributeValue>& earlier = given[index];
  if (!earlier) {
    earlier = std::move(value);
  } else if (attribute.has_members()) {
    earlier->codes.insert(earlier->codes.end(), value.codes.begin(), value.codes.end());
    earlier->texts.insert(earlier->texts.end(), value.texts.begin(), value.texts.end());
    sort_members(attribute, *earlier);
  } else if (!same_value(*earlier, value)) {
    refuse_attribute(attribute.name, attribute.name + " is given two different values; only " +
                                         (attribute.is_text() ? "the type tags" : "a set") +
                                         " takes several");
  }
}

}  // namespace

AttributeValue read_members(const Attribute& attribute, std::span<const std::string> members) {
  AttributeValue value;
  for (const std::string& member : members) {
    if (trim(member).empty()) continue;
    if (attribute.is_text()) {
      value.texts.push_back(
          about(attribute.name, [&] { return read_text(member, attribute.has_members()); }));
    } else {
      value.codes.push_back(attribute.read(trim(member)).code);
    }
  }
  sort_members(attribute, value);
  return value;
}

ParsedValue read_value(const Attribute& attribute, std::string_view text) {
  if (attribute.type == Type::text) {
    // An empty text never takes the default, which might grant more than no text does.
    if (attribute.required && trim(text).empty()) return {omitted_value(attribute), {}};
    return {read_members(attribute, std::vector{std::string(text)}), {}};
  }
  if (attribute.optional && text.empty()) return {omitted_value(attribute), {}};
  if (!attribute.has_members()) {
    Place place = attribute.read(text);
    return {AttributeValue{Codes{place.code}}, std::move(place.warning)};
  }
  std::vector<std::string> members;
  while (!text.empty()) {
    text.remove_prefix(members.emplace_back(text.substr(0, text.find(';'))).size());
    take_run(text, ";");
  }
  return {read_members(attribute, members), {}};
}

AttributeValue omitted_value(const Attribute& attribute) {
  if (attribute.default_value) return *attribute.default_value;
  if (attribute.optional) return {Codes{attribute.top()}};
  if (attribute.has_empty_value() && !attribute.required)
    return attribute.type == Type::boolean ? AttributeValue{Codes{0}} : AttributeValue{};
  refuse_attribute(
      attribute.name,
      attribute.name + " has no value, and " +
          (attribute.required ? "is required" : R"(no default; if it may be missing, make it "optional")"));
}

void store_value(const Schema& schema, std::size_t index, const AttributeValue& value, Record& record) {
  const Attribute& attribute = schema.attributes()[index];
  // A record without such a text is taken to be older than the attribute, and resealing gives it the default.
  if (value.texts.empty() && attribute.has_default_text()) {
    refuse_attribute(
        attribute.name,
        attribute.name + " has a default, so it cannot be empty; give it a value, or leave it out");
  }
  record.wires.resize(schema.wires());
  attribute.store(value.codes, record.wires);
  for (const std::string& text : value.texts) record.texts.push_back({index, text});
  if (record.texts.size() > kMaxTexts) {
    refuse_attribute(attribute.name, fmt::format("{} takes the record over the limit of {} texts and tags",
                                                 attribute.name, kMaxTexts));
  }
}

std::optional<AttributeValue> load_value(const Schema& schema, std::size_t index, const Record& record) {
  const Attribute& attribute = schema.attributes()[index];
  AttributeValue value;
  if (attribute.is_text()) {
    for (const Text& text : record.texts) {
      if (text.attribute == index) value.texts.push_back(text.text);
    }
    return value;
  }
  if (attribute.position(attribute.bits() - 1).wire >= record.wires.size()) return std::nullopt;
  value.codes = attribute.load(record.wires);
  return value;
}

std::vector<std::optional<AttributeValue>> read_assignments(const Schema& schema,
                                                            std::span<const std::string> assignments,
                                                            const Warn& warn) {
  std::vector<std::optional<AttributeValue>> given(schema.attributes().size());
  for (const std::string& assignment : assignments) assign(schema, assignment, given, warn);
  return given;
}

Record read_record(const Schema& schema, std::span<const std::string> assignments, const Warn& warn) {
  const std::vector<std::optional<AttributeValue>> given = read_assignments(schema, assignments, warn);
  Record record;
  for (std::size_t i = 0; i < given.size(); ++i) {
    const std::optional<AttributeValue>& value = given[i];
    store_value(schema, i, value ? *value : omitted_value(schema.attributes()[i]), record);
  }
  return record;
}

WireValues encode_attributes(const Schema& schema, std::span<const std::string> assignments,
                             const Warn& warn) {
  schema.require_no_texts();
  return read_record(schema, assignments, warn).wires;
}

std::vector<NamedValue> name_attributes(const Schema& schema, const Record& record) {
  if (std::ranges::any_of(record.wires, [](std::uint8_t value) { return value >= kRadix; }))
    throw Error(Cause::damaged, "the attributes do not fit the schema");
  std::vector<NamedValue> named;
  for (std::size_t i = 0; i < schema.attributes().size(); ++i) {
    const Attribute& attribute = schema.attributes()[i];
    const std::optional<AttributeValue> value = load_value(schema, i, record);
    if (!value) continue;
    std::vector<std::string> texts = attribute.texts_of(*value);
    if (!texts.empty() || attribute.has_members())
      named.push_back({attribute.name, attribute.type, std::move(texts)});
  }
  return named;
}

std::vector<NamedValue> name_attributes(const Schema& schema, std::span<const std::uint8_t> wires) {
  if (wires.size() != schema.wires() || schema.has_texts())
    throw Error(Cause::damaged, "the attributes do not fit the schema");
  return name_attributes(schema, Record{WireValues(wires.begin(), wires.end())});
}

}  // namespace latcrypt::policy
