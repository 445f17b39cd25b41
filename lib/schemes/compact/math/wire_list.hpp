#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "compact_math/holders.hpp"

namespace latcrypt::compact {

/// Says for each wire of a list whether a file holds its element. After `eval` it holds only some.
using Sent = std::vector<bool>;

/// A list holds all the wires of a file, and is always valid: it is sorted, repeats nothing, has one value in
/// each slot that does not hold tags, and has the holders' wires of some list of revoked keys.
class WireList {
 public:
  /// The attributes' wires may repeat, in any order. Throws Cause::request if they give two values to one
  /// slot, or include a holders' wire.
  WireList(std::vector<Wire> attributes, const HolderWires& holders);
  /// Throws Cause::damaged unless the bytes are exactly those of a valid list.
  static WireList decode(ByteView bytes);

  [[nodiscard]] const std::vector<Wire>& wires() const { return wires_; }
  [[nodiscard]] std::size_t size() const { return wires_.size(); }
  /// The holders' wires end the list, and the attributes' come before them.
  [[nodiscard]] std::span<const Wire> attributes() const { return std::span(wires_).first(attributes_); }
  [[nodiscard]] std::span<const Wire> holders() const { return std::span(wires_).subspan(attributes_); }
  /// Returns the wires' encodings, one after the other.
  [[nodiscard]] ByteView encoded() const { return encoded_; }

  [[nodiscard]] std::optional<std::size_t> position(const Wire& wire) const;
  [[nodiscard]] Sent all() const { return Sent(size(), true); }
  /// Says whether the file was made after this key had been revoked.
  [[nodiscard]] bool revokes(Serial serial) const;

  bool operator==(const WireList& other) const { return encoded_ == other.encoded_; }

 private:
  WireList() = default;

  std::vector<Wire> wires_;
  std::size_t attributes_ = 0;
  Bytes encoded_;
};

}  // namespace latcrypt::compact
