#include "compact_math/branches.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "latcrypt/error.hpp"

namespace latcrypt::compact {
namespace {

using policy::kFirstNode;
using policy::NodeId;

/// A LiveDiagram is the part of a diagram that accepted files can visit.
class LiveDiagram {
 public:
  LiveDiagram(const policy::Diagram& diagram, ValueMasks masks)
      : diagram_(&diagram),
        masks_(masks),
        heights_(kFirstNode + diagram.nodes.size(), kDead),
        reached_(heights_.size()) {
    heights_[policy::kAccept] = 0;
    // Children precede their parents.
    for (std::size_t id = kFirstNode; id < heights_.size(); ++id) {
      if (node(id).wire >= masks.size())
        throw Error(Cause::request, "the policy tests a wire that the schema lacks");
      for_each_edge_of(id, [&](unsigned /*value*/, NodeId child) {
        heights_[id] = std::max(heights_[id], heights_[child] + 1);
      });
    }
    reached_.at(diagram.root) = accepts_any();
    for_each_node([&](std::size_t id) {
      for_each_edge_of(id, [&](unsigned /*value*/, NodeId child) {
        reached_[child] = true;
        ++edges_;
      });
    });
  }

  [[nodiscard]] bool accepts_any() const { return heights_.at(diagram_->root) != kDead; }
  [[nodiscard]] GraphSize size() const {
    return {edges_, static_cast<std::size_t>(heights_[diagram_->root])};
  }

  /// Appends its edges. Its nodes take the numbers from `next` on, the root first.
  void append(std::vector<Edge>& edges, NodeNumber& next) const {
    std::vector<NodeNumber> numbers(heights_.size(), kAccepting);
    for_each_node([&](std::size_t id) { numbers[id] = next++; });
    for_each_node([&](std::size_t id) {
      for_each_edge_of(id, [&](unsigned value, NodeId child) {
        edges.push_back({numbers[id], Wire::schema(node(id).wire, value), numbers[child]});
      });
    });
  }

 private:
  static constexpr int kDead = -1;

  [[nodiscard]] const policy::Node& node(std::size_t id) const {
    return diagram_->node(static_cast<NodeId>(id));
  }

  template <class Body>
  void for_each_node(const Body& body) const {
    for (std::size_t id = heights_.size(); id-- > kFirstNode;) {
      if (reached_[id]) body(id);
    }
  }

  template <class Body>
  void for_each_edge_of(std::size_t id, const Body& body) const {
    for (unsigned value = 0; value < policy::kRadix; ++value) {
      const NodeId child = node(id).children[value];
      if (((masks_[node(id).wire] >> value) & 1) != 0 && heights_.at(child) != kDead) body(value, child);
    }
  }

  const policy::Diagram* diagram_;
  ValueMasks masks_;
  std::vector<int>
      heights_;  ///< Each is the longest way from a node to acceptance, or kDead if there is none.
  std::vector<bool> reached_;
  std::size_t edges_ = 0;
};

// Two spellings of a text can have one hash, and must then be one edge.
std::vector<Wire> distinct(std::vector<Wire> test) {
  std::ranges::sort(test);
  test.erase(std::unique(test.begin(), test.end()), test.end());
  return test;
}

/// Calls body(branch, its live diagram) for each branch that gets edges.
template <class Body>
void for_each_live(std::span<const Branch> branches, ValueMasks masks, const Body& body) {
  bool has_bare = false;
  for (const Branch& branch : branches) {
    const LiveDiagram diagram(branch.diagram, masks);
    if (!diagram.accepts_any() || std::ranges::any_of(branch.tests, &std::vector<Wire>::empty)) continue;
    // A second branch without a node of its own would repeat the edges of the first.
    const bool is_bare = branch.tests.empty() && branch.diagram.root == policy::kAccept;
    if (is_bare && std::exchange(has_bare, true)) continue;
    body(branch, diagram);
  }
}

}  // namespace

GraphSize measure_graph(Serial serial, std::span<const Branch> branches, ValueMasks masks) {
  const std::size_t holder = holder_edge_count(serial);
  GraphSize size;
  for_each_live(branches, masks, [&](const Branch& branch, const LiveDiagram& diagram) {
    size.edges += holder + diagram.size().edges;
    for (const std::vector<Wire>& test : branch.tests) size.edges += distinct(test).size();
    size.longest_path = std::max(size.longest_path, 1 + branch.tests.size() + diagram.size().longest_path);
  });
  return size;
}

Graph build_graph(Serial serial, std::span<const Branch> branches, ValueMasks masks) {
  if (const std::size_t count = measure_graph(serial, branches, masks).edges; count > kMaxEdges) {
    throw Error(Cause::request, "the key would have " + std::to_string(count) + " edges: the limit is " +
                                    std::to_string(kMaxEdges));
  }
  const std::vector<Wire> holder = holder_edges(serial);
  std::vector<Edge> edges;
  NodeNumber next = kAccepting + 1;
  for_each_live(branches, masks, [&](const Branch& branch, const LiveDiagram& diagram) {
    NodeNumber source = kStart;
    const auto link = [&](const std::vector<Wire>& wires, bool is_last) {
      const NodeNumber target = is_last && branch.diagram.root == policy::kAccept ? kAccepting : next;
      for (const Wire& wire : wires) edges.push_back({source, wire, target});
    };
    link(holder, branch.tests.empty());
    for (const std::vector<Wire>& test : branch.tests) {
      const Slot::Kind kind = test.front().slot().kind;
      if (kind != Slot::Kind::text && kind != Slot::Kind::tags)
        throw Error(Cause::request, "a test is neither of text nor of a tag");
      source = next++;
      link(distinct(test), &test == &branch.tests.back());
    }
    diagram.append(edges, next);
  });
  return {std::move(edges), serial};
}

}  // namespace latcrypt::compact
