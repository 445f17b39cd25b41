#include "bgg_math/node.hpp"

#include <algorithm>

namespace latcrypt::bgg {

using policy::kRadix;
using policy::NodeId;

NodeRows::NodeRows(const Wires& wires, std::size_t nodes)
    : wires_(&wires), rows_(policy::kFirstNode + nodes) {
  rows_[policy::kAccept] = wires.algebra().zeros<Form::ntt>(wires.params().k());
  rows_[policy::kReject] = Ntt(rows_[policy::kAccept]) - wires.gadget_row();
}

// The 16 coefficients of the node's polynomial: each child's row, times the indicator of the values that lead
// to it.
void NodeRows::add_terms(Ntt& terms, std::size_t first, const policy::Node& node) const {
  std::vector<NodeId> children;
  std::vector<std::uint16_t> sets;
  for (unsigned value = 0; value < kRadix; ++value) {
    const NodeId child = node.children[value];
    if (child == policy::kAccept) continue;
    const auto index = static_cast<std::size_t>(std::ranges::find(children, child) - children.begin());
    if (index == children.size()) {
      children.push_back(child);
      sets.push_back(0);
    }
    sets[index] |= static_cast<std::uint16_t>(1U << value);
  }
  const Ntt indicators = wires_->indicators(sets);
  std::vector<Factors> products(children.size());
  for (std::size_t i = 0; i < children.size(); ++i) {
    products[i] = {indicators.slice(i * kRadix, kRadix), rows_[children[i]]};
  }
  terms.add_products(products, first);
}

Ntt NodeRows::compute(const policy::Diagram& diagram, std::span<const NodeId> ids, const Edge* edge) const {
  const Algebra& algebra = wires_->algebra();
  const std::size_t k = wires_->params().k();
  Ntt terms = algebra.zeros<Form::ntt>(ids.size() * kRadix * k);
  for (std::size_t i = 0; i < ids.size(); ++i) add_terms(terms, i * kRadix * k, diagram.node(ids[i]));

  const Ntt b = wires_->rows(diagram.node(ids.front()).wire);
  Ntt rows = algebra.zeros<Form::ntt>(ids.size() * k);
  Horner chains{
      &wires_->params().gadget(), kRadix - 1, k, terms.batch(), b.batch(), rows.batch(), {}, {}, {}};
  if (edge != nullptr) {
    require_shape(edge->probe.size() % k == 0 && edge->sum->size() == edge->probe.size());
    chains.probe = edge->probe.batch();
    chains.factor = wires_->carrier(edge->value).batch();
    chains.traces = edge->sum->batch();
  }
  algebra.backend().horner(chains);
  return rows;
}

}  // namespace latcrypt::bgg
