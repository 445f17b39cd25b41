#include "authority/reseal/carry.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "latcrypt/reason.hpp"

namespace latcrypt::reseal {
namespace {

using policy::AttributeValue;
using policy::Type;

[[noreturn]] void cannot_carry(const std::string& why) {
  throw DetailedError(Cause::request, "it does not fit the new schema: " + why,
                      Reason::attribute_not_carried);
}

[[noreturn]] void schema_is_too_old() {
  throw Error(
      Cause::request,
      "it has a value that a later extension of its schema added; give the newest keys of its authority");
}

/// Returns nothing if the record is older than the attribute.
std::optional<AttributeValue> value_in(const policy::Schema& schema, std::size_t index,
                                       const policy::Record& record) {
  std::optional<AttributeValue> value = policy::load_value(schema, index, record);
  if (value && value->texts.empty() && schema.attributes()[index].has_default_text()) return std::nullopt;
  return value;
}

bool holds_names(const policy::Attribute& attribute) {
  return attribute.is_text() || attribute.type == Type::set || attribute.type == Type::enumeration;
}

void expect_named(const policy::Attribute& attribute, const AttributeValue& value) {
  const auto is_unnamed = [&](std::uint64_t code) {
    return code >= attribute.values.list().size() && !attribute.is_missing(code);
  };
  if (holds_names(attribute) && std::ranges::any_of(value.codes, is_unnamed)) schema_is_too_old();
}

// A value that was rounded down may have lain anywhere in its step, so no new step may start inside that.
void expect_whole_step(const policy::Attribute& from, std::uint64_t old_code, const policy::Attribute& to,
                       std::uint64_t new_code) {
  if (!from.round_down || from.scale->range() == to.scale->range()) return;
  const policy::Place next = to.scale->locate(from.scale->value(old_code + 1));
  if (next.code == new_code || (next.code == new_code + 1 && next.exact && !next.above)) return;
  throw Error(Cause::request, from.name + " was rounded down to " + from.text_of(old_code) +
                                  ", so its place among the new steps is not known");
}

// No value ever turns into a default, which might admit more keys than it did.
AttributeValue converted(const policy::Attribute& from, const AttributeValue& value,
                         const policy::Attribute& to) {
  const bool keeps_kind = from.type == to.type || (holds_names(from) && holds_names(to));
  if (!keeps_kind || (from.has_members() && !to.has_members())) {
    throw Error(Cause::request, from.name + " has changed its type from " + std::string(name_of(from.type)) +
                                    " to " + std::string(name_of(to.type)));
  }
  const std::vector<std::string> texts = from.texts_of(value);
  if (texts.empty() && to.optional) return {policy::Codes{to.top()}};
  // A negated test holds for an empty set, but not for a missing value.
  if (texts.empty() && !to.is_text() && !from.has_members())
    throw Error(Cause::request, from.name + " is missing, which it may no longer be");
  if (to.is_text() || to.has_members()) return policy::read_members(to, texts);
  const std::uint64_t code = to.read(texts.front()).code;
  if (to.scale) expect_whole_step(from, value.codes.front(), to, code);
  return {policy::Codes{code}};
}

bool is_blank(const policy::Attribute& attribute, const AttributeValue& value) {
  return attribute.texts_of(value).empty() || (attribute.type == Type::boolean && value.codes.front() == 0);
}

}  // namespace

RecordCarrier::RecordCarrier(const api::Engine& engine, Schema to,
                             const std::vector<std::string>& assignments,
                             const std::vector<std::string>& dropped)
    : to_(std::move(to)),
      assigned_(policy::read_assignments(to_.state().schema, assignments, [&](const std::string& warning) {
        engine.log(LogLevel::warning, warning);
      })) {
  for (const std::string& name : dropped) {
    if (to_.state().schema.names().find(name))
      throw Error(Cause::request, "the new schema has " + shown(name) + ", so that cannot be dropped");
    dropped_.add(policy::declared_name(name));
  }
}

policy::Record RecordCarrier::carry(const Schema& from, const policy::Record& record) const {
  const policy::Schema& old = from.state().schema;
  const policy::Schema& next = to_.state().schema;
  const auto is_later = [&](const policy::Text& text) { return text.attribute >= old.attributes().size(); };
  if (record.wires.size() > old.wires() || std::ranges::any_of(record.texts, is_later)) schema_is_too_old();

  policy::Record carried;
  const policy::Attribute* defaulted = nullptr;
  for (std::size_t i = 0; i < next.attributes().size(); ++i) {
    const policy::Attribute& attribute = next.attributes()[i];
    const std::optional<std::size_t> index = old.names().find(attribute.name);
    const std::optional<AttributeValue>& assigned = assigned_[i];
    const std::optional<AttributeValue> held =
        index && !assigned ? value_in(old, *index, record) : std::nullopt;
    if (index && held) {
      const policy::Attribute& before = old.attributes()[*index];
      expect_named(before, *held);
      if (before.restricted && !attribute.restricted && !is_blank(before, *held))
        cannot_carry("it is restricted by " + before.name + ", which the new schema does not restrict");
    }
    if (!index && !assigned) defaulted = &attribute;
    try {
      policy::store_value(next, i,
                          assigned        ? *assigned
                          : index && held ? converted(old.attributes()[*index], *held, attribute)
                                          : policy::omitted_value(attribute),
                          carried);
    } catch (const Error& error) {
      cannot_carry(error.what());
    }
  }
  expect_nothing_lost(old, record, defaulted);
  return carried;
}

// No new key can test an attribute that is gone. But if another has come, it may be the same one renamed, and
// a default in place of its value would be a guess.
void RecordCarrier::expect_nothing_lost(const policy::Schema& from, const policy::Record& record,
                                        const policy::Attribute* defaulted) const {
  for (std::size_t i = 0; i < from.attributes().size(); ++i) {
    const policy::Attribute& attribute = from.attributes()[i];
    if (to_.state().schema.names().find(attribute.name) || dropped_.find(attribute.name)) continue;
    const std::optional<AttributeValue> value = value_in(from, i, record);
    if (!value) continue;
    const bool blank = is_blank(attribute, *value);
    if (attribute.restricted && !blank)
      cannot_carry("it is restricted by " + attribute.name + ", which is gone");
    if (defaulted != nullptr && (!blank || defaulted->default_value))
      cannot_carry(attribute.name + " is gone and " + defaulted->name +
                   " is new, so it may have been renamed");
  }
}

bool RecordCarrier::assigns_nothing() const {
  return std::ranges::none_of(assigned_, [](const auto& value) { return value.has_value(); });
}

bool RecordCarrier::is_assigned_in(const file::Value& attributes) const {
  const policy::Schema& schema = to_.state().schema;
  for (std::size_t i = 0; i < assigned_.size(); ++i) {
    const std::optional<AttributeValue>& value = assigned_[i];
    if (!value) continue;
    if (schema.attributes()[i].is_text()) return false;
    policy::Record record;
    policy::store_value(schema, i, *value, record);
    const std::string& name = schema.attributes()[i].name;
    const auto value_among = [&](const file::Value& all) {
      return all.has(name) ? all[name].canonical() : "";
    };
    if (value_among(attributes) != value_among(api::describe_record(to_, record))) return false;
  }
  return true;
}

}  // namespace latcrypt::reseal
