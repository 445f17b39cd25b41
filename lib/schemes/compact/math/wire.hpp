#pragma once

#include <compare>
#include <cstdint>

#include "base/hash.hpp"

namespace latcrypt::compact {

/// A file has at most one value in each slot, unless the slot holds tags.
struct Slot {
  enum class Kind : std::uint8_t { schema = 0, text = 1, tags = 2, holders = 3 };

  Kind kind;
  std::uint32_t index;

  auto operator<=>(const Slot&) const = default;
};

/// A Wire is a slot with one of its values. Wires are ordered by kind, index and value, and are equal exactly
/// if their encodings are.
class Wire {
 public:
  /// The schema's wire `index` has a value below 16.
  static Wire schema(std::uint32_t index, unsigned value);
  /// The caller numbers its text attributes, and its tags attributes, and hashes their values.
  static Wire text(std::uint32_t attribute, const Digest& hash) {
    return {{Slot::Kind::text, attribute}, hash};
  }
  static Wire tag(std::uint32_t attribute, const Digest& hash) {
    return {{Slot::Kind::tags, attribute}, hash};
  }
  /// Bit c of `children`, which is 1 to 15, says that child c of the node has no revoked key below it.
  static Wire holders(std::uint32_t node, unsigned children);

  [[nodiscard]] Slot slot() const { return slot_; }
  /// Returns the value of a schema's or a holders' wire.
  [[nodiscard]] unsigned nibble() const { return value_[0]; }
  /// Returns the value of a text's or a tag's wire.
  [[nodiscard]] const Digest& hash() const { return value_; }

  /// Appends the kind, the index as 4 bytes, and the value as 1 byte or 32.
  void encode(Bytes& out) const;
  /// Takes one wire off the front of `bytes`. Throws Cause::damaged if there is none.
  static Wire decode(ByteView& bytes);

  auto operator<=>(const Wire&) const = default;

 private:
  Wire(Slot slot, const Digest& value) : slot_(slot), value_(value) {}

  Slot slot_;
  Digest value_;
};

}  // namespace latcrypt::compact
