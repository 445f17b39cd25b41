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

/// Returns the name that a schema gives the type.
std::string_view name_of(Type type);

/// A record stores one code for an attribute, or for a set the rising indices of its members.
using Codes = std::vector<std::uint64_t>;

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
  /// This applies to a bool or a set. The other types are required unless they have a default.
  bool required = false;
  std::optional<Codes> default_codes;
  /// Its first bit is here when the wires are written out in order, each with its high bit first.
  std::size_t offset = 0;

  /// Returns the highest code, or the highest index of a set's member. Higher codes behave as this one.
  [[nodiscard]] std::uint64_t top() const;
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

  /// The attribute's bits in `wires` must be zero.
  void store(const Codes& codes, std::span<std::uint8_t> wires) const;
  [[nodiscard]] Codes load(std::span<const std::uint8_t> wires) const;
};

}  // namespace latcrypt::policy
