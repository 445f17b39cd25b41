#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "compact_math/wire_list.hpp"

// A key is a branching program: a graph whose edges carry wires (Gorbunov, Vaikuntanathan and Wee,
// "Attribute-Based Encryption for Circuits").
namespace latcrypt::compact {

using NodeNumber = std::uint32_t;
inline constexpr NodeNumber kStart = 0;
inline constexpr NodeNumber kAccepting = 1;
inline constexpr std::size_t kMaxEdges = 16384;

struct Edge {
  NodeNumber source;
  Wire wire;
  NodeNumber target;

  auto operator<=>(const Edge&) const = default;
};

/// A Step names one edge of a path by its number in the graph, and the position of its wire in a file's list.
struct Step {
  std::size_t edge;
  std::size_t position;
};

/// Says whether a key may be sampled for these edges, which may come in any order. For every file that the
/// key rejects, the edges that the file satisfies then form a forest that keeps kStart and kAccepting apart.
///
/// Edges lead to higher nodes or to kAccepting, so there is no cycle. Branches share only kStart and
/// kAccepting. The edges from kStart into each branch are exactly the holder's. Any other node has one edge,
/// or edges with distinct values of one slot that does not hold tags.
[[nodiscard]] bool check_graph(std::span<const Edge> edges, Serial serial);

/// Every Graph has passed check_graph.
class Graph {
 public:
  /// Throws Cause::request if the check fails, or if there are more than kMaxEdges edges.
  Graph(std::vector<Edge> edges, Serial serial);

  /// They are sorted, and a key holds its edges in this order.
  [[nodiscard]] const std::vector<Edge>& edges() const { return edges_; }
  [[nodiscard]] Serial serial() const { return serial_; }
  /// Counts the edges of the longest path from kStart to kAccepting.
  [[nodiscard]] std::size_t longest_path() const { return longest_path_; }

  /// Returns a path from kStart to kAccepting over wires that were sent, if there is one. It uses public data
  /// alone.
  [[nodiscard]] std::optional<std::vector<Step>> find_path(const WireList& list, const Sent& sent) const;
  /// Says for each wire of the list whether some edge carries it. `eval` keeps those.
  [[nodiscard]] Sent usable(const WireList& list) const;
  /// Returns the sorted wires that its edges carry.
  [[nodiscard]] const std::vector<Wire>& wires() const { return wires_; }

 private:
  std::vector<Edge> edges_;
  Serial serial_;
  std::size_t longest_path_ = 0;
  std::vector<Wire> wires_;
};

}  // namespace latcrypt::compact
