#include "policy/schema_reader.hpp"

#include <algorithm>
#include <array>
#include <initializer_list>
#include <optional>
#include <utility>

#include "policy/free_text.hpp"
#include "policy/record.hpp"
#include "policy/text.hpp"

namespace latcrypt::policy {
namespace {

using Kind = Json::Kind;

constexpr std::array<std::string_view, 6> kKindNames{
    "null", "true or false", "a number", "a text in quotes", "a list in [ ]", "an object in { }"};
constexpr std::array kTypes{Type::boolean, Type::enumeration, Type::set, Type::number,
                            Type::date,    Type::text,        Type::tags};
constexpr std::string_view kMaxCapacity = "4294967296";

std::vector<std::string> keys_of(Type type) {
  std::vector<std::string> keys{"name", "type"};
  const auto add = [&](bool applies, std::initializer_list<const char*> more) {
    if (applies) keys.insert(keys.end(), more.begin(), more.end());
  };
  const bool has_bits = type != Type::text && type != Type::tags;
  add(type == Type::enumeration || type == Type::set, {"values", "capacity"});
  add(type == Type::number || type == Type::date, {"min", "max", "step", "round"});
  add(true, {"required", "default"});
  add(type == Type::enumeration, {"ordered"});
  add(type == Type::date, {"order"});
  add(type == Type::boolean, {"restricted"});
  add(has_bits && type != Type::set, {"optional"});
  add(has_bits, {"new_wire"});
  return keys;
}

/// Reads the members of a JSON object, with errors that point into the source.
class Fields {
 public:
  Fields(std::string_view source, const Json& object) : source_(source), object_(&object) {
    expect(object, Kind::object);
  }

  [[noreturn]] void refuse(const Json& where, const std::string& message) const {
    refuse_at(source_, where.offset, message);
  }

  template <class Action>
  auto at(const Json& where, const Action& action) const {
    return located(source_, where.offset, action);
  }

  const Json& expect(const Json& value, Kind kind) const {
    if (value.kind != kind)
      refuse(value, "expected " + std::string(kKindNames[static_cast<std::size_t>(kind)]));
    return value;
  }

  /// A number may stand in quotes, which keeps it exact through tools that read JSON as doubles.
  [[nodiscard]] const std::string& text(const Json& value) const {
    if (value.kind == Kind::null || value.kind >= Kind::array) refuse(value, "expected a single value");
    return value.text;
  }

  void allow_only(const std::vector<std::string>& keys, const std::string& owner) const {
    for (std::size_t i = 0; i < object_->items.size(); i += 2) {
      const Json& key = object_->items[i];
      if (std::ranges::find(keys, key.text) == keys.end()) {
        Names known;
        for (const std::string& each : keys) known.add(each);
        refuse(key, owner + " has no key " + shown(key.text) + known.suggestion(key.text));
      }
      if (find(key.text) != &object_->items[i + 1])
        refuse(key, "the key " + shown(key.text) + " is given twice");
    }
  }

  [[nodiscard]] const Json* find(std::string_view key) const {
    for (std::size_t i = 0; i < object_->items.size(); i += 2) {
      if (object_->items[i].text == key) return &object_->items[i + 1];
    }
    return nullptr;
  }

  [[nodiscard]] const Json& need(std::string_view key) const {
    const Json* value = find(key);
    if (value == nullptr) refuse(*object_, "the key " + in_quotes(key) + " is missing");
    return *value;
  }

  /// A flag that is not given is false.
  [[nodiscard]] bool flag(std::string_view key) const {
    const Json* value = find(key);
    return value != nullptr && expect(*value, Kind::boolean).text == "true";
  }

 private:
  std::string_view source_;
  const Json* object_;
};

Type read_type(const Fields& fields) {
  const Json& given = fields.expect(fields.need("type"), Kind::string);
  Names names;
  for (const Type type : kTypes) names.add(std::string(name_of(type)));
  const std::optional<std::size_t> index = names.find(given.text);
  if (!index)
    fields.refuse(given, "a schema has no type " + shown(given.text) + names.suggestion(given.text));
  return kTypes[*index];
}

void read_values(const Fields& fields, Attribute& attribute) {
  const Json& list = fields.expect(fields.need("values"), Kind::array);
  for (const Json& item : list.items) {
    fields.expect(item, Kind::string);
    const std::string value = fields.at(item, [&] { return declared_name(item.text); });
    if (attribute.type == Type::set && value.find(';') != std::string::npos) {
      fields.refuse(item, "a set's value cannot hold ';', which separates its members");
    }
    if (!attribute.values.add(value))
      fields.refuse(item, shown(value) + " is listed twice (case is ignored)");
  }
  if (list.items.empty()) fields.refuse(list, attribute.name + " needs at least one value");

  attribute.capacity = list.items.size();
  const Json* capacity = fields.find("capacity");
  if (capacity == nullptr) return;
  const std::string least = std::to_string(list.items.size());
  const std::string& text = fields.text(*capacity);
  const Place place =
      fields.at(*capacity, [&] { return number_scale(least, kMaxCapacity, "1")->locate(text); });
  if (!place.exact) {
    fields.refuse(*capacity, attribute.name + " has " + least +
                                 " values, so its capacity is a whole number from " + least + " to 2^32");
  }
  attribute.capacity += place.code;
}

void read_scale(const Fields& fields, const Json& declaration, Attribute& attribute) {
  const bool is_date = attribute.type == Type::date;
  const std::string& min = fields.text(fields.need("min"));
  const std::string& max = fields.text(fields.need("max"));
  std::string step = is_date ? "day" : "1";
  if (const Json* given = fields.find("step")) step = fields.text(*given);
  if (const Json* given = fields.find("order"))
    attribute.order = fields.at(*given, [&] { return read_date_order(given->text); });
  attribute.scale = fields.at(declaration, [&] {
    return about(attribute.name, [&] {
      return is_date ? date_scale(min, max, step, attribute.order) : number_scale(min, max, step);
    });
  });

  if (const Json* round = fields.find("round")) {
    if (ascii_lower(round->text) != "down") fields.refuse(*round, R"("round" can only be "down")");
    attribute.round_down = true;
  }
}

AttributeValue read_default_texts(const Fields& fields, const Json& given, const Attribute& attribute) {
  std::vector<std::string> texts;
  if (attribute.type == Type::text) texts.push_back(fields.expect(given, Kind::string).text);
  if (attribute.type == Type::tags) {
    for (const Json& item : fields.expect(given, Kind::array).items)
      texts.push_back(fields.expect(item, Kind::string).text);
  }
  return fields.at(given, [&] { return read_members(attribute, texts); });
}

Codes read_default_codes(const Fields& fields, const Json& given, const Attribute& attribute) {
  const auto code_of = [&](const Json& value) {
    const std::string& text = fields.text(value);
    return fields.at(value, [&] { return attribute.read(text).code; });
  };
  if (attribute.type != Type::set) return {code_of(given)};
  Codes members;
  for (const Json& item : fields.expect(given, Kind::array).items) members.push_back(code_of(item));
  std::ranges::sort(members);
  if (std::ranges::adjacent_find(members) != members.end()) fields.refuse(given, "a member is listed twice");
  return members;
}

void read_required(const Fields& fields, const Json& given, Attribute& attribute) {
  const bool required = fields.expect(given, Kind::boolean).text == "true";
  if (required && attribute.default_value) {
    fields.refuse(given, attribute.name + " cannot both be required and have a default");
  }
  if (attribute.has_empty_value()) {
    attribute.required = required;
  } else if (!required && !attribute.default_value && !attribute.optional) {
    fields.refuse(given, attribute.name + R"( can be left out only if it has a "default", or is "optional")");
  }
}

void check_optional(const Fields& fields, const Attribute& attribute) {
  const Json& given = fields.need("optional");
  if (attribute.default_value)
    fields.refuse(given, attribute.name + " cannot both be optional and have a default");
  for (const std::string key : {"required", "restricted"}) {
    if (fields.flag(key)) fields.refuse(given, attribute.name + " cannot be both optional and " + key);
  }
  if (attribute.top() == 0)
    fields.refuse(given, attribute.name + " has 2^64 values, and no code for a missing one");
}

}  // namespace

std::string attribute_name(std::string_view text) {
  std::string name = declared_name(text);
  if (name.find('=') != std::string::npos) refuse("the name " + shown(name) + " cannot hold '='");
  return name;
}

std::vector<Json> read_declarations(std::string_view source) {
  Json root = read_json(source);
  if (root.kind != Kind::object) refuse_at(source, root.offset, R"(a schema reads {"attributes": [...]})");
  const Fields fields(source, root);
  fields.allow_only({"attributes"}, "a schema");
  fields.expect(fields.need("attributes"), Kind::array);
  return std::move(root.items.back().items);
}

Attribute read_attribute(std::string_view source, const Json& declaration) {
  const Fields fields(source, declaration);
  Attribute attribute;
  attribute.type = read_type(fields);
  fields.allow_only(keys_of(attribute.type), "the type " + std::string(name_of(attribute.type)));
  const Json& name = fields.expect(fields.need("name"), Kind::string);
  attribute.name = fields.at(name, [&] { return attribute_name(name.text); });

  try {
    if (attribute.type == Type::enumeration || attribute.type == Type::set) read_values(fields, attribute);
    if (attribute.type == Type::number || attribute.type == Type::date)
      read_scale(fields, declaration, attribute);
    if (const Json* given = fields.find("default")) {
      attribute.default_value = attribute.is_text()
                                    ? read_default_texts(fields, *given, attribute)
                                    : AttributeValue{read_default_codes(fields, *given, attribute)};
    }
    attribute.ordered = fields.flag("ordered");
    attribute.restricted = fields.flag("restricted");
    attribute.optional = fields.flag("optional");
    if (attribute.optional) check_optional(fields, attribute);
    attribute.new_wire = fields.flag("new_wire");
    if (const Json* given = fields.find("required")) read_required(fields, *given, attribute);
  } catch (const Error& error) {
    throw DetailedError(error).about(attribute.name);
  }
  return attribute;
}

}  // namespace latcrypt::policy
