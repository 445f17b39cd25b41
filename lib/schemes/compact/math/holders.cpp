#include "compact_math/holders.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <string>

#include "latcrypt/error.hpp"

namespace latcrypt::compact {
namespace {

/// The root is 0, and child c of node v is 4 v + 1 + c.
using TreeNode = std::uint32_t;
constexpr TreeNode kRoot = 0;
constexpr unsigned kAllChildren = 15;

constexpr TreeNode child(TreeNode node, unsigned c) { return 4 * node + 1 + c; }
constexpr TreeNode parent(TreeNode node) { return (node - 1) / 4; }
/// Returns the node's bit in a set of its parent's children.
constexpr unsigned child_bit(TreeNode node) { return 1U << ((node - 1) % 4); }

struct Subtree {
  TreeNode top;
  unsigned depth;
};

/// The serials fill these complete subtrees in turn.
constexpr TreeNode kLastChild = child(kRoot, 3);
constexpr std::array<Subtree, 7> kSubtrees{{{child(kRoot, 0), 2},
                                            {child(kRoot, 1), 3},
                                            {child(kRoot, 2), 4},
                                            {child(kLastChild, 0), 5},
                                            {child(kLastChild, 1), 6},
                                            {child(kLastChild, 2), 7},
                                            {child(kLastChild, 3), 8}}};

TreeNode leaf(Serial serial) {
  for (const Subtree& subtree : kSubtrees) {
    const Serial leaves = 1U << (2 * subtree.depth);
    // The first leaf lies `depth` first children below the top.
    if (serial < leaves) return subtree.top * leaves + (leaves - 1) / 3 + serial;
    serial -= leaves;
  }
  throw Error(Cause::request, "an authority has at most " + std::to_string(kSerials) + " keys");
}

bool has_children(TreeNode node) {
  for (unsigned depth = 0; node != kRoot; node = parent(node), ++depth) {
    const auto* subtree = std::ranges::find(kSubtrees, node, &Subtree::top);
    if (subtree != kSubtrees.end()) return depth < subtree->depth;
  }
  return true;
}

}  // namespace

HolderWires holder_wires(std::span<const Serial> revoked) {
  std::map<TreeNode, unsigned> clean{{kRoot, kAllChildren}};
  for (const Serial serial : revoked) {
    // A node that is in the map already has had its ancestors marked.
    bool is_new = true;
    for (TreeNode node = leaf(serial); is_new; node = parent(node)) {
      const auto entry = clean.try_emplace(parent(node), kAllChildren);
      entry.first->second &= ~child_bit(node);
      is_new = entry.second;
    }
  }
  HolderWires result;
  for (const auto& [node, children] : clean) {
    if (children != 0) result.wires_.push_back(Wire::holders(node, children));
  }
  return result;
}

// Below the root, a node has a wire only if some child has a revoked key, so no wire holds all four.
std::vector<Wire> holder_edges(Serial serial) {
  std::vector<Wire> wires{Wire::holders(kRoot, kAllChildren)};
  for (TreeNode node = leaf(serial); node != kRoot; node = parent(node)) {
    for (unsigned children = 1; children < kAllChildren; ++children) {
      if ((children & child_bit(node)) != 0) wires.push_back(Wire::holders(parent(node), children));
    }
  }
  std::ranges::sort(wires);
  return wires;
}

std::size_t holder_edge_count(Serial serial) {
  std::size_t count = 1;
  for (TreeNode node = leaf(serial); node != kRoot; node = parent(node)) count += 7;
  return count;
}

// Revoking every key that no wire serves gives the same wires back, unless one lies below a clean child.
bool are_holder_wires(std::span<const Wire> wires) {
  if (std::ranges::adjacent_find(wires, std::greater_equal<>(), &Wire::slot) != wires.end()) return false;
  for (const Wire& wire : wires) {
    const TreeNode own = wire.slot().index;
    if (wire.slot().kind != Slot::Kind::holders || !has_children(own)) return false;
    if (own != kRoot && wire.nibble() == kAllChildren) return false;
    for (TreeNode node = own; node != kRoot; node = parent(node)) {
      const Slot slot{Slot::Kind::holders, parent(node)};
      const auto above = std::ranges::lower_bound(wires, slot, {}, &Wire::slot);
      if (above != wires.end() && above->slot() == slot && (above->nibble() & child_bit(node)) != 0)
        return false;
    }
  }
  return true;
}

}  // namespace latcrypt::compact
