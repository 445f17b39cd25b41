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

enum class Type : std::uint8_t { boolean, enumeration, set, number, date };

/// As a schema spells it.
std::string_view name_of(Type type);

/// What a record stores of an attribute: one code, or for a set the rising indices of its members.
using Codes = std::vector<std::uint64_t>;

/// The bit of weight 2^bit in a wire's value.
struct BitPosition {
  std::size_t wire = 0;
  unsigned bit = 0;

  bool operator==(const BitPosition&) const = default;
};

struct Attribute {
  std::string name;
  Type type = Type::boolean;
  /// Of an enum or a set.
  Names values;
  std::uint64_t capacity = 0;
  /// Of a number or a date.
  std::shared_ptr<const Scale> scale;
  bool round_down = false;
  /// Of a bool or a set; the other types are required unless they have a default.
  bool required = false;
  std::optional<Codes> default_codes;
  /// Where its first bit is when the wires are written out in order, each with its high bit first.
  std::size_t offset = 0;

  /// The highest code, or the highest index of a set's member. Higher codes behave as this one.
  [[nodiscard]] std::uint64_t top() const;
  [[nodiscard]] std::size_t bits() const;
  /// Index 0 is the code's highest bit, or a set's first member.
  [[nodiscard]] BitPosition position(std::size_t index) const;

  /// The code of a value, or the index of one member of a set. Throws Cause::request, naming the attribute.
  [[nodiscard]] std::uint64_t code_of(std::string_view text) const;
  /// The inverse. A value that only an extension of the schema names reads as `#` and its code.
  [[nodiscard]] std::string text_of(std::uint64_t code) const;

  /// The attribute's bits in `wires` must be zero.
  void store(const Codes& codes, std::span<std::uint8_t> wires) const;
  [[nodiscard]] Codes load(std::span<const std::uint8_t> wires) const;
};

}  // namespace latcrypt::policy
