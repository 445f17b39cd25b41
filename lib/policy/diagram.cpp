#include "policy/diagram.hpp"

#include <algorithm>
#include <string>

#include "latcrypt/error.hpp"

namespace latcrypt::policy {
namespace {

constexpr std::size_t kWordBytes = 2;
constexpr std::size_t kNodeBytes = (1 + kRadix) * kWordBytes;

void put_word(Bytes& out, std::uint16_t word) {
  out.push_back(static_cast<std::uint8_t>(word));
  out.push_back(static_cast<std::uint8_t>(word >> 8));
}

std::uint16_t take_word(ByteView& bytes) {
  const auto word = static_cast<std::uint16_t>(bytes[0] | bytes[1] << 8);
  bytes = bytes.subspan(kWordBytes);
  return word;
}

void require(bool holds, const char* fault) {
  if (!holds) throw Error(Cause::damaged, std::string("the policy's diagram is damaged: ") + fault);
}

/// Strict order also rules out two equal nodes.
bool precedes(const Node& a, const Node& b) {
  return a.wire != b.wire ? a.wire > b.wire : a.children < b.children;
}

void check_canonical(const Diagram& diagram, std::size_t wires) {
  std::vector<bool> has_parent(kFirstNode + diagram.nodes.size());
  for (std::size_t j = 0; j < diagram.nodes.size(); ++j) {
    const Node& node = diagram.nodes[j];
    require(node.wire < wires, "it tests a wire that the schema does not have");
    require(j == 0 || precedes(diagram.nodes[j - 1], node), "its nodes are out of order");
    require(std::ranges::count(node.children, node.children[0]) < kRadix, "a node decides nothing");
    for (const NodeId child : node.children) {
      require(child < kFirstNode + j, "a node precedes its child");
      require(child < kFirstNode || diagram.node(child).wire > node.wire, "its wires do not rise");
      has_parent[child] = true;
    }
  }
  // Parents follow their children, so every chain of parents ends at the root.
  for (std::size_t id = kFirstNode; id < diagram.root; ++id) require(has_parent[id], "a node is unreachable");
}

}  // namespace

Path Diagram::walk(std::span<const std::uint8_t> values) const {
  Path path;
  NodeId id = root;
  while (id >= kFirstNode) {
    path.nodes.push_back(id);
    const Node& at = node(id);
    if (at.wire >= values.size() || values[at.wire] >= kRadix) {
      throw Error(Cause::damaged, "the attributes do not fit the policy's diagram");
    }
    id = at.children[values[at.wire]];
  }
  path.accepted = id == kAccept;
  return path;
}

bool Diagram::accepts(std::span<const std::uint8_t> values) const {
  NodeId id = root;
  while (id >= kFirstNode) {
    const Node& at = node(id);
    if (at.wire >= values.size() || values[at.wire] >= kRadix) return false;
    id = at.children[values[at.wire]];
  }
  return id == kAccept;
}

std::size_t Diagram::depth() const {
  // Children precede their parents, and the two terminals come first.
  std::vector<std::size_t> depths(kFirstNode);
  for (const Node& each : nodes) {
    std::size_t deepest = 0;
    for (const NodeId child : each.children) deepest = std::max(deepest, depths[child]);
    depths.push_back(deepest + 1);
  }
  return depths[root];
}

Bytes Diagram::encode() const {
  Bytes out;
  out.reserve(kWordBytes + nodes.size() * kNodeBytes);
  put_word(out, root);
  for (const Node& each : nodes) {
    put_word(out, each.wire);
    for (const NodeId child : each.children) put_word(out, child);
  }
  return out;
}

Diagram Diagram::decode(ByteView bytes, std::size_t wires) {
  require(bytes.size() >= kWordBytes, "it is cut short");
  Diagram diagram;
  diagram.root = take_word(bytes);
  const std::size_t count = diagram.root < kFirstNode ? 0 : std::size_t{diagram.root} - kFirstNode + 1;
  require(count <= kMaxNodes, "it has too many nodes");
  require(bytes.size() == count * kNodeBytes, "its size is wrong");

  diagram.nodes.resize(count);
  for (Node& each : diagram.nodes) {
    each.wire = take_word(bytes);
    for (NodeId& child : each.children) child = take_word(bytes);
  }
  check_canonical(diagram, wires);
  return diagram;
}

}  // namespace latcrypt::policy
