#include "policy/schema.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include <fmt/core.h>
#include "policy/free_text.hpp"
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

std::string json_value(const Attribute& attribute, const AttributeValue& value) {
  const std::vector<std::string> texts = attribute.texts_of(value);
  return attribute.has_members() ? json_list(texts)
                                 : json_scalar(attribute, texts.empty() ? "" : texts.front());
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
  } else if (attribute.capacity > 0) {
    put("values", json_list(attribute.values.list()));
    put("capacity", std::to_string(attribute.capacity));
  }
  if (attribute.round_down) put("round", in_quotes("down"));
  if (attribute.ordered) put("ordered", "true");
  if (attribute.order != DateOrder::unknown) put("order", in_quotes(name_of(attribute.order)));
  if (attribute.optional) put("optional", "true");
  if (attribute.restricted) put("restricted", "true");
  if (attribute.required) put("required", "true");
  if (attribute.default_value) put("default", json_value(attribute, *attribute.default_value));
  if (attribute.new_wire) put("new_wire", "true");
  return "{" + join(members, ",") + "}";
}

std::vector<std::string> objects_of(const std::vector<Attribute>& attributes) {
  std::vector<std::string> objects;
  objects.reserve(attributes.size());
  for (const Attribute& attribute : attributes) objects.push_back(json_of(attribute));
  return objects;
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
  if (attribute.is_text() && ++text_attributes_ > kMaxTextAttributes) {
    refuse_attribute(attribute.name,
                     fmt::format("{} takes the schema over the limit of {} text and tags attributes",
                                 shown(attribute.name), kMaxTextAttributes));
  }
  // Each further wire that an attribute touches would cost every comparison of it a node.
  const bool fits =
      width == 0 || (!attribute.new_wire && wires_for(end_ % kWireBits + width) == wires_for(width));
  attribute.offset = fits ? end_ : wires_for(end_) * kWireBits;
  end_ = attribute.offset + width;
  if (wires() > kMaxWires) {
    refuse_attribute(attribute.name, fmt::format("{} takes the schema over the limit of {} wires",
                                                 shown(attribute.name), kMaxWires));
  }
  attributes_.push_back(std::move(attribute));
}

void Schema::check_whole() const {
  if (attributes_.empty()) refuse("a schema needs at least one attribute");
  // Keys store the canonical text, which may be the longer one, and it must be read back.
  document(canonical(), kMaxSchemaBytes, "schema");
}

std::string Schema::canonical() const {
  return R"({"attributes":[)" + join(objects_of(attributes_), ",") + "]}";
}

std::string Schema::pretty() const {
  return "{\"attributes\": [\n  " + join(objects_of(attributes_), ",\n  ") + "\n]}\n";
}

Bytes Schema::layout() const {
  Bytes out;
  for (const Attribute& attribute : attributes_) {
    put_little_endian(out, (attribute.is_text() ? 2U : 0U) + (attribute.has_members() ? 1U : 0U), 1);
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

void Schema::require_no_texts() const {
  if (!has_texts()) return;
  const Attribute& first = *std::ranges::find_if(attributes_, &Attribute::is_text);
  refuse_attribute(first.name,
                   fmt::format("{} has the type {}, which only kpabe-compact takes; use that scheme, or "
                               "list the values in {}",
                               first.name, name_of(first.type), first.has_members() ? "a set" : "an enum"));
}

void Schema::require_none_restricted() const {
  const auto first = std::ranges::find_if(attributes_, &Attribute::restricted);
  if (first == attributes_.end()) return;
  refuse_attribute(first->name, first->name +
                                    " is restricted, which acts on a key's policy, so only kpabe and "
                                    "kpabe-compact take it");
}

std::vector<std::uint16_t> Schema::carriable() const {
  std::vector<unsigned> used(wires());
  std::vector<std::uint16_t> masks(wires(), 0xFFFF);
  const auto rule_out = [&](std::size_t wire, const auto& impossible) {
    for (unsigned value = 0; value < kRadix; ++value) {
      if (impossible(value)) masks[wire] &= static_cast<std::uint16_t>(~(1U << value));
    }
  };
  for (const Attribute& attribute : attributes_) {
    const std::size_t width = attribute.bits();
    for (std::size_t i = 0; i < width; ++i)
      used[attribute.position(i).wire] |= 1U << attribute.position(i).bit;
    if (width == 0 || attribute.type == Type::set) continue;
    // Only a code's leading digit is bounded: under a smaller one than the top's, the rest take every value.
    const BitPosition first = attribute.position(0);
    const std::size_t leading = std::min<std::size_t>(first.bit + 1, width);
    rule_out(first.wire, [&](unsigned value) {
      return (value % (2U << first.bit)) >> (first.bit + 1 - leading) > attribute.top() >> (width - leading);
    });
  }
  for (std::size_t wire = 0; wire < masks.size(); ++wire)
    rule_out(wire, [&](unsigned value) { return (value & ~used[wire]) != 0; });
  return masks;
}

}  // namespace latcrypt::policy
