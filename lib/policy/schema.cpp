#include "policy/schema.hpp"

#include <optional>
#include <utility>

#include <fmt/core.h>
#include "policy/schema_reader.hpp"
#include "policy/text.hpp"

namespace latcrypt::policy {
namespace {

constexpr std::size_t wires_for(std::size_t bits) { return (bits + kWireBits - 1) / kWireBits; }

void put_little_endian(Bytes& out, std::uint64_t number, unsigned size) {
  for (unsigned i = 0; i < size; ++i) out.push_back(static_cast<std::uint8_t>(number >> (8 * i)));
}

std::string json_list(std::vector<std::string> names) {
  for (std::string& name : names) name = in_quotes(name);
  return "[" + join(names, ",") + "]";
}

std::string json_scalar(const Attribute& attribute, const std::string& text) {
  return attribute.type == Type::number || attribute.type == Type::boolean ? text : in_quotes(text);
}

std::string json_value(const Attribute& attribute, const Codes& codes) {
  std::vector<std::string> texts;
  for (const std::uint64_t code : codes) texts.push_back(attribute.text_of(code));
  return attribute.type == Type::set ? json_list(texts) : json_scalar(attribute, texts.front());
}

std::string json_of(const Attribute& attribute) {
  std::vector<std::string> members;
  const auto put = [&](std::string_view key, const std::string& value) {
    members.push_back(in_quotes(key) + ":" + value);
  };
  put("name", in_quotes(attribute.name));
  put("type", in_quotes(name_of(attribute.type)));
  if (attribute.scale) {
    const Scale::Range& range = attribute.scale->range();
    put("min", json_scalar(attribute, range.min));
    put("max", json_scalar(attribute, range.max));
    put("step", json_scalar(attribute, range.step));
  } else if (attribute.type != Type::boolean) {
    put("values", json_list(attribute.values.list()));
    put("capacity", std::to_string(attribute.capacity));
  }
  if (attribute.round_down) put("round", in_quotes("down"));
  if (attribute.required) put("required", "true");
  if (attribute.default_codes) put("default", json_value(attribute, *attribute.default_codes));
  return "{" + join(members, ",") + "}";
}

}  // namespace

Schema Schema::parse(std::string_view json) {
  const std::string_view source = document(json, kMaxSchemaBytes, "schema");
  Schema schema;
  for (const Json& declaration : read_declarations(source)) {
    Attribute attribute = read_attribute(source, declaration);
    located(source, declaration.offset, [&] { schema.add(std::move(attribute)); });
  }
  schema.check_whole();
  return schema;
}

Schema Schema::of_bools(std::span<const std::string> names) {
  Schema schema;
  for (const std::string& name : names) {
    Attribute attribute;
    attribute.name = attribute_name(trim(name));
    schema.add(std::move(attribute));
  }
  schema.check_whole();
  return schema;
}

Schema Schema::from_canonical(std::string_view text) {
  try {
    Schema schema = parse(text);
    if (schema.canonical() != text) refuse("it is not in canonical form");
    return schema;
  } catch (const Error& error) {
    throw Error(Cause::damaged, std::string("the stored schema is damaged: ") + error.what());
  }
}

void Schema::add(Attribute attribute) {
  if (!names_.add(attribute.name))
    refuse_attribute(attribute.name, shown(attribute.name) + " is declared twice (case is ignored)");
  const std::size_t width = attribute.bits();
  bits_ += width;
  if (bits_ > kMaxAttributeBits) {
    refuse_attribute(attribute.name,
                     fmt::format("{} takes the schema to {} bits, over the limit of {} attribute bits",
                                 shown(attribute.name), bits_, kMaxAttributeBits));
  }
  // Each further wire that an attribute touches would cost every comparison of it a node.
  const bool fits = wires_for(end_ % kWireBits + width) == wires_for(width);
  attribute.offset = fits ? end_ : wires_for(end_) * kWireBits;
  end_ = attribute.offset + width;
  attributes_.push_back(std::move(attribute));
}

void Schema::check_whole() const {
  if (attributes_.empty()) refuse("a schema needs at least one attribute");
  // Keys store the canonical text, which may be the longer one, and it must be read back.
  document(canonical(), kMaxSchemaBytes, "schema");
}

std::string Schema::canonical() const {
  std::vector<std::string> objects;
  objects.reserve(attributes_.size());
  for (const Attribute& attribute : attributes_) objects.push_back(json_of(attribute));
  return R"({"attributes":[)" + join(objects, ",") + "]}";
}

Bytes Schema::layout() const {
  Bytes out;
  for (const Attribute& attribute : attributes_) {
    put_little_endian(out, attribute.type == Type::set ? 1 : 0, 1);
    put_little_endian(out, attribute.offset, 2);
    put_little_endian(out, attribute.top(), 8);
  }
  return out;
}

std::size_t Schema::index_of(std::string_view name) const {
  const std::optional<std::size_t> index = names_.find(name);
  if (!index)
    refuse_attribute(std::string(name),
                     "the schema has no attribute " + shown(name) + names_.suggestion(name));
  return *index;
}

std::size_t Schema::wires() const { return wires_for(end_); }

}  // namespace latcrypt::policy
