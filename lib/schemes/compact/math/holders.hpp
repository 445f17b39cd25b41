#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "compact_math/wire.hpp"

// Each key is a leaf of a tree with four children a node, and a file is addressed to the subtrees that hold
// no revoked key (Naor, Naor and Lotspiech, "Revocation and Tracing Schemes for Stateless Receivers").
namespace latcrypt::compact {

/// Keys are numbered from 0. Early ones lie near the root, and have fewer edges.
using Serial = std::uint32_t;
/// Each function here throws Cause::request for a serial that is not below this.
inline constexpr Serial kSerials = 87376;

/// Only a list of revoked keys can make a file's holders' wires: a file with any others could open for a
/// revoked key.
class HolderWires {
 public:
  /// They are sorted.
  [[nodiscard]] const std::vector<Wire>& wires() const { return wires_; }
  [[nodiscard]] std::size_t size() const { return wires_.size(); }

 private:
  friend HolderWires holder_wires(std::span<const Serial> revoked);
  HolderWires() = default;

  std::vector<Wire> wires_;
};

/// Exactly one of these wires serves each key that is not revoked. The serials may repeat, in any order.
HolderWires holder_wires(std::span<const Serial> revoked);

/// Returns the sorted wires that can serve a key: it has an edge for each, into each of its branches.
std::vector<Wire> holder_edges(Serial serial);
std::size_t holder_edge_count(Serial serial);

/// Says whether some list of revoked keys gives exactly these wires, in this order.
bool are_holder_wires(std::span<const Wire> wires);

}  // namespace latcrypt::compact
