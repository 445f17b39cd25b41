#include "compact_math/wire_list.hpp"

#include <algorithm>
#include <utility>

#include "latcrypt/error.hpp"

namespace latcrypt::compact {
namespace {

bool is_holders(const Wire& wire) { return wire.slot().kind == Slot::Kind::holders; }

// One s under two values of a slot would let a key follow two edges of a node, and so join its branches.
bool rise_by_slot(std::span<const Wire> wires) {
  const auto clash = [](const Wire& a, const Wire& b) {
    return a >= b || (a.slot() == b.slot() && a.slot().kind != Slot::Kind::tags);
  };
  return std::ranges::adjacent_find(wires, clash) == wires.end();
}

}  // namespace

WireList::WireList(std::vector<Wire> attributes, const HolderWires& holders) : wires_(std::move(attributes)) {
  std::ranges::sort(wires_);
  wires_.erase(std::unique(wires_.begin(), wires_.end()), wires_.end());
  if (std::ranges::any_of(wires_, is_holders)) throw Error(Cause::request, "a holders' wire is no attribute");
  if (!rise_by_slot(wires_)) throw Error(Cause::request, "an attribute has two values");
  attributes_ = wires_.size();
  wires_.insert(wires_.end(), holders.wires().begin(), holders.wires().end());
  for (const Wire& wire : wires_) wire.encode(encoded_);
}

WireList WireList::decode(ByteView bytes) {
  WireList list;
  list.encoded_.assign(bytes.begin(), bytes.end());
  while (!bytes.empty()) list.wires_.push_back(Wire::decode(bytes));
  if (!rise_by_slot(list.wires_))
    throw Error(Cause::damaged, "it is damaged: its wires are out of order, or give an attribute two values");
  list.attributes_ = list.size() - static_cast<std::size_t>(std::ranges::count_if(list.wires_, is_holders));
  if (!are_holder_wires(list.holders()))
    throw Error(Cause::damaged, "it is damaged: no list of revoked keys gives its holders' wires");
  return list;
}

std::optional<std::size_t> WireList::position(const Wire& wire) const {
  const auto found = std::ranges::lower_bound(wires_, wire);
  if (found == wires_.end() || *found != wire) return std::nullopt;
  return static_cast<std::size_t>(found - wires_.begin());
}

bool WireList::revokes(Serial serial) const {
  return std::ranges::none_of(holder_edges(serial),
                              [&](const Wire& wire) { return position(wire).has_value(); });
}

}  // namespace latcrypt::compact
