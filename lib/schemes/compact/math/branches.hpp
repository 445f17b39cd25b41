#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "compact_math/graph.hpp"
#include "policy/diagram.hpp"

// A policy is an `or` of branches. A key's file stores those, and its graph is built again from them: the
// nodes' numbers and the edges' order are part of the format.
namespace latcrypt::compact {

/// A branch holds for a file that passes all its tests and that its diagram accepts.
struct Branch {
  /// A file passes a test by having one of its wires: one tag, or any values of one text attribute.
  std::vector<std::vector<Wire>> tests;
  /// By default it accepts everything.
  policy::Diagram diagram;

  bool operator==(const Branch&) const = default;
};

/// Bit v of entry i says whether a file can carry the value v on the schema's wire i. A key keeps the masks
/// that it was made with, since other masks give another graph.
using ValueMasks = std::span<const std::uint16_t>;

struct GraphSize {
  std::size_t edges = 0;
  std::size_t longest_path = 0;
};

/// Returns the size of build_graph's result without making an edge. A branch that no file satisfies adds
/// nothing. Throws Cause::request if a diagram tests a wire that has no mask.
GraphSize measure_graph(Serial serial, std::span<const Branch> branches, ValueMasks masks);

/// Each branch becomes the holder's edges, a node for each test, and its own copy of the diagram, less the
/// edges that no accepted file follows. Throws Cause::request past kMaxEdges, or for a test of another form.
Graph build_graph(Serial serial, std::span<const Branch> branches, ValueMasks masks);

}  // namespace latcrypt::compact
