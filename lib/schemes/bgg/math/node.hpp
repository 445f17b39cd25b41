#pragma once

#include <span>
#include <vector>

#include "bgg_math/wires.hpp"
#include "policy/diagram.hpp"

namespace latcrypt::bgg {

/// The rows B_node of a diagram's nodes, by id. A node is the polynomial in its wire that takes its
/// children's values, and is evaluated by Horner's rule with 15 gadget products Psi_t (Gorbunov and
/// Vinayagamurthy, "Riding on Asymmetry: Efficient ABE for Branching Programs").
class NodeRows {
 public:
  /// Starts with the terminals alone: 0 for accept, -G for reject.
  NodeRows(const Wires& wires, std::size_t nodes);

  NttView operator[](policy::NodeId id) const { return rows_[id]; }
  void set(policy::NodeId id, Ntt row) { rows_[id] = std::move(row); }

  /// Follows the edge that `value` takes out of a node: `sum` gains probe E, where E = sum of omega^(t value)
  /// Psi_t. With C_i as the probe, that is the node's share of C_f. With the identity, it is E itself.
  struct Edge {
    std::size_t value;
    NttView probe;
    Ntt* sum;
  };

  /// The rows of some nodes of one wire, one after the other, from their children's. `edge` leaves the first.
  [[nodiscard]] Ntt compute(const policy::Diagram& diagram, std::span<const policy::NodeId> ids,
                            const Edge* edge = nullptr) const;

  /// The edge alone, for a node whose row is known already.
  void follow(const policy::Diagram& diagram, policy::NodeId id, const Edge& edge) const {
    static_cast<void>(compute(diagram, {&id, 1}, &edge));
  }

 private:
  void add_terms(Ntt& terms, std::size_t first, const policy::Node& node) const;

  const Wires* wires_;
  std::vector<Ntt> rows_;
};

}  // namespace latcrypt::bgg
