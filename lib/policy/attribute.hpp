#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "policy/diagram.hpp"
#include "policy/names.hpp"
#include "policy/scale.hpp"

namespace latcrypt::policy {

enum class Type : std::uint8_t { boolean, enumeration, set, number, date, text, tags };

/// Returns the name that a schema gives the type.
std::string_view name_of(Type type);

/// Returns what a word such as `yes` or `F` means, if it is a bool's.
std::optional<bool> read_bool(std::string_view text);

/// A record stores one code for an attribute, or for a set the rising indices of its members.
using Codes = std::vector<std::uint64_t>;

/// A record holds codes for an attribute that has bits, and otherwise texts, which sort_texts() has sorted.
struct AttributeValue {
  Codes codes{};
  std::vector<std::string> texts{};

  bool operator==(const AttributeValue&) const = default;
};

/// This names the bit of weight 2^bit in a wire's value.
struct BitPosition {
  std::size_t wire = 0;
  unsigned bit = 0;

  bool operator==(const BitPosition&) const = default;
};

struct Attribute {
  std::string name;
  Type type = Type::boolean;
  /// Only an enum or a set has values and a capacity.
  Names values;
  std::uint64_t capacity = 0;
  /// Only a number or a date has a scale.
  std::shared_ptr<const Scale> scale;
  bool round_down = false;
  /// An enum's values follow the order of its list.
  bool ordered = false;
  DateOrder order = DateOrder::unknown;
  /// The value may be missing, which is the code top().
  bool optional = false;
  /// A key admits records in which this bool is true only if it was granted them.
  bool restricted = false;
  /// This applies to the types that may be left out. The others are required unless they have a default.
  bool required = false;
  std::optional<AttributeValue> default_value;
  /// It starts a wire of its own, as the first that an extension appends must.
  bool new_wire = false;
  /// Its first bit is here when the wires are written out in order, each with its high bit first.
  std::size_t offset = 0;

  /// Says whether it is a `text` or `tags`, which have no bits and no codes.
  [[nodiscard]] bool is_text() const { return type == Type::text || type == Type::tags; }
  [[nodiscard]] bool has_default_text() const { return default_value && !default_value->texts.empty(); }
  /// Says whether it is a `set` or `tags`.
  [[nodiscard]] bool has_members() const { return type == Type::set || type == Type::tags; }
  /// Says whether a record may leave it out though it has no default, unless it is required.
  [[nodiscard]] bool has_empty_value() const {
    return type == Type::boolean || type == Type::set || is_text();
  }

  /// Returns the highest code, or the highest index of a set's member. Higher codes behave as this one.
  [[nodiscard]] std::uint64_t top() const;
  /// Returns the highest code that is a value.
  [[nodiscard]] std::uint64_t last_value() const;
  [[nodiscard]] bool is_missing(std::uint64_t code) const { return code > last_value(); }
  [[nodiscard]] std::size_t bits() const;
  /// Index 0 is the code's highest bit, or a set's first member.
  [[nodiscard]] BitPosition position(std::size_t index) const;

  /// Parses a value, or one member of a set. It may lie off the scale, as a policy's constant may. Throws
  /// Cause::request, naming the attribute.
  [[nodiscard]] Place locate(std::string_view text) const;
  /// This also refuses a value that a record cannot store.
  [[nodiscard]] Place read(std::string_view text) const;
  /// Spells a code. A value that only an extension of the schema names reads as `#` and its code.
  [[nodiscard]] std::string text_of(std::uint64_t code) const;
  /// Spells each member of a value, or the one value, or nothing if that is missing.
  [[nodiscard]] std::vector<std::string> texts_of(const AttributeValue& value) const;

  /// The attribute's bits in `wires` must be zero.
  void store(const Codes& codes, std::span<std::uint8_t> wires) const;
  [[nodiscard]] Codes load(std::span<const std::uint8_t> wires) const;
};

}  // namespace latcrypt::policy
