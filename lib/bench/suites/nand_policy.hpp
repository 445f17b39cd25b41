#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "policy/policy.hpp"

// A case of key-policy ABE has so many bools, under the balanced NAND tree.
namespace latcrypt::bench {

inline std::string nand_tree(std::size_t first, std::size_t count) {
  if (count == 1) return "a" + std::to_string(first);
  const std::size_t half = count / 2;
  return "not (" + nand_tree(first, half) + " and " + nand_tree(first + half, count - half) + ")";
}

inline policy::Schema bools(std::size_t count) {
  std::vector<std::string> names(count);
  for (std::size_t i = 0; i < count; ++i) names[i] = nand_tree(i, 1);
  return policy::Schema::of_bools(names);
}

/// Wire values that the diagram accepts, on a path of the most nodes.
inline policy::WireValues longest_path(const policy::Diagram& diagram, std::size_t wires) {
  std::vector<int> length{0, -1};  // By node; every inner node can reach accept.
  const auto best_edge = [&](const policy::Node& node) {
    return std::ranges::max_element(node.children, {}, [&](policy::NodeId child) { return length[child]; });
  };
  for (const policy::Node& node : diagram.nodes) length.push_back(1 + length[*best_edge(node)]);

  policy::WireValues values(wires);
  for (policy::NodeId id = diagram.root; id >= policy::kFirstNode; id = *best_edge(diagram.node(id))) {
    const policy::Node& node = diagram.node(id);
    values[node.wire] = static_cast<std::uint8_t>(best_edge(node) - node.children.begin());
  }
  return values;
}

}  // namespace latcrypt::bench
