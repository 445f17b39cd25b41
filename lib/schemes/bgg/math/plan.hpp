#pragma once

#include <map>
#include <utility>

#include "bgg_math/node.hpp"
#include "bgg_math/path.hpp"

namespace latcrypt::bgg {

/// A policy's share of evaluation, done once: the row B_node of every node. One thread at a time may use it.
///
/// With a cache, the k x k matrix of each edge that is taken is built on demand and kept, and an evaluation
/// along known edges is one matrix product. Building them is slower than evaluating once, so give one file no
/// cache.
class PlannedDiagram {
 public:
  /// Computes the rows (EvalPK). `wires` must outlive the plan.
  PlannedDiagram(const Wires& wires, policy::Diagram diagram);
  /// From packed_rows(). Throws Cause::damaged if they are out of range; wrong rows give a C_f that no key
  /// accepts.
  PlannedDiagram(const Wires& wires, policy::Diagram diagram, ByteView rows);

  [[nodiscard]] const Wires& wires() const { return *wires_; }
  [[nodiscard]] const policy::Diagram& diagram() const { return diagram_; }
  /// Params::row_bytes for each node, in the diagram's order.
  [[nodiscard]] Buffer packed_rows() const;

  /// Bounds the cache of edge matrices, which is off at first.
  void cache_edges(std::size_t limit_bytes);

  /// C_f for the wire values, from a source of their C_i (EvalCT).
  Ntt evaluate(const policy::WireValues& values, const WireSource& source);

 private:
  struct CachedEdge {
    Ntt matrix;
    std::uint64_t last_use = 0;
  };

  /// Null if the cache has no room for it.
  const Ntt* edge_matrix(policy::NodeId id, std::uint8_t value);
  bool make_room();

  const Wires* wires_;
  policy::Diagram diagram_;
  NodeRows rows_;
  std::map<std::pair<policy::NodeId, std::uint8_t>, CachedEdge> edges_;
  std::size_t most_edges_ = 0;
  std::uint64_t evaluations_ = 0;
  Ntt identity_;
};

/// The evaluated form of a whole ciphertext: the same head, and C_f. Needs no secret.
/// Both throw Cause::denied if the policy does not hold, and Cause::damaged if a wire is out of range.
Ciphertext evaluate(PlannedDiagram& plan, Ciphertext&& whole);
/// Without a plan: streams the diagram, and keeps only the rows that are still needed.
Ciphertext evaluate(const Wires& wires, const policy::Diagram& diagram, Ciphertext&& whole);

}  // namespace latcrypt::bgg
