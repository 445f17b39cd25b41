#include "compact_math/wire.hpp"

#include <algorithm>
#include <stdexcept>

#include "latcrypt/error.hpp"
#include "policy/diagram.hpp"

namespace latcrypt::compact {
namespace {

constexpr std::size_t kIndexBytes = 4;

bool is_hashed(Slot::Kind kind) { return kind == Slot::Kind::text || kind == Slot::Kind::tags; }

ByteView take_bytes(ByteView& bytes, std::size_t count) {
  if (bytes.size() < count) throw Error(Cause::damaged, "it is damaged: a wire is cut short");
  const ByteView front = bytes.first(count);
  bytes = bytes.subspan(count);
  return front;
}

}  // namespace

Wire Wire::schema(std::uint32_t index, unsigned value) {
  if (value >= policy::kRadix) throw std::logic_error("a schema's wire has four bits");
  return {{Slot::Kind::schema, index}, {static_cast<std::uint8_t>(value)}};
}

Wire Wire::holders(std::uint32_t node, unsigned children) {
  if (children == 0 || children >= policy::kRadix)
    throw std::logic_error("a holders' wire has 1 to 4 children");
  return {{Slot::Kind::holders, node}, {static_cast<std::uint8_t>(children)}};
}

void Wire::encode(Bytes& out) const {
  out.push_back(static_cast<std::uint8_t>(slot_.kind));
  for (std::size_t i = 0; i < kIndexBytes; ++i)
    out.push_back(static_cast<std::uint8_t>(slot_.index >> (8 * i)));
  out.insert(out.end(), value_.begin(), is_hashed(slot_.kind) ? value_.end() : value_.begin() + 1);
}

Wire Wire::decode(ByteView& bytes) {
  Slot slot{static_cast<Slot::Kind>(take_bytes(bytes, 1)[0]), 0};
  for (std::size_t i = 0; i < kIndexBytes; ++i)
    slot.index |= std::uint32_t{take_bytes(bytes, 1)[0]} << (8 * i);
  Digest value{};
  std::ranges::copy(take_bytes(bytes, is_hashed(slot.kind) ? value.size() : 1), value.begin());
  const bool in_range = value[0] < policy::kRadix && (slot.kind == Slot::Kind::schema || value[0] != 0);
  if (slot.kind > Slot::Kind::holders || (!is_hashed(slot.kind) && !in_range))
    throw Error(Cause::damaged, "it is damaged: a wire has an unknown kind or value");
  return {slot, value};
}

}  // namespace latcrypt::compact
