#include "bgg_math/plan.hpp"

#include <algorithm>
#include <vector>

#include "base/progress.hpp"
#include "bgg_math/circuit.hpp"
#include "latcrypt/error.hpp"

namespace latcrypt::bgg {
namespace {

using policy::NodeId;

NodeId id_of(std::size_t index) { return static_cast<NodeId>(policy::kFirstNode + index); }

Ntt identity_matrix(const Algebra& algebra, std::size_t k) {
  std::vector<std::int64_t> constants(k * k);
  for (std::size_t i = 0; i < k; ++i) constants[i * k + i] = 1;
  return to_ntt(algebra.embed(constants, k * k));
}

void require_accepted(const policy::Diagram& diagram, const Ciphertext& whole) {
  if (!diagram.walk(whole.values).accepted)
    throw Error(Cause::denied, "its attributes do not satisfy the policy");
}

Ciphertext evaluated(Ciphertext&& whole, NttView c_f) {
  return {std::move(whole.values), std::move(whole.head), packed(c_f), true};
}

}  // namespace

PlannedDiagram::PlannedDiagram(const Wires& wires, policy::Diagram diagram)
    : wires_(&wires), diagram_(std::move(diagram)), rows_(all_rows(wires, diagram_)) {}

PlannedDiagram::PlannedDiagram(const Wires& wires, policy::Diagram diagram, ByteView rows)
    : wires_(&wires), diagram_(std::move(diagram)), rows_(wires, diagram_.nodes.size()) {
  const std::size_t size = wires.params().row_bytes();
  require_shape(rows.size() == diagram_.nodes.size() * size);
  for (std::size_t i = 0; i < diagram_.nodes.size(); ++i) {
    rows_.set(id_of(i), wires.algebra().unpack<Form::ntt>(rows.subspan(i * size, size)));
  }
}

Buffer PlannedDiagram::packed_rows() const {
  const std::size_t size = wires_->params().row_bytes();
  Buffer out = wires_->algebra().backend().allocate_host(diagram_.nodes.size() * size);
  for (std::size_t i = 0; i < diagram_.nodes.size(); ++i)
    pack(out.bytes().subspan(i * size, size), rows_[id_of(i)]);
  return out;
}

void PlannedDiagram::cache_edges(std::size_t limit_bytes) {
  const Params& params = wires_->params();
  most_edges_ = limit_bytes / (params.k() * params.k() * params.ring().element_bytes());
  if (edges_.size() > most_edges_) edges_.clear();
}

Ntt PlannedDiagram::evaluate(const policy::WireValues& values, const WireSource& source) {
  const Params& params = wires_->params();
  const std::size_t k = params.k();
  require_shape(values.size() == params.wires());
  ++evaluations_;
  const std::vector<NodeId> path = diagram_.walk(values).nodes;
  std::vector<const Ntt*> matrices(values.size());  // By wire.
  for (const NodeId id : path) {
    const std::size_t wire = diagram_.node(id).wire;
    if (most_edges_ != 0) ProgressScope::report(wire, values.size());
    matrices[wire] = edge_matrix(id, values[wire]);
  }

  const auto add_stretch = [&](Ntt& c_f, const Stretch& stretch) {
    const Ntt c = source(stretch.first_wire, stretch.nodes.size());
    std::vector<Factors> products;
    for (std::size_t step = 0; step < stretch.nodes.size(); ++step) {
      const std::size_t wire = stretch.first_wire + step;
      if (matrices[wire] != nullptr) {
        products.push_back({c.slice(step * k, k), *matrices[wire], k});
      } else {
        ProgressScope::report(wire, values.size());
        rows_.follow(diagram_, stretch.nodes[step], {values[wire], c.slice(step * k, k), &c_f});
      }
    }
    c_f.add_products(products);
  };
  return wires_->slices(path.size())
      .sum<Form::ntt>(params.ring(), k, [&](Ntt& c_f, std::size_t first, std::size_t count) {
        for (const Stretch& stretch : stretches(*wires_, diagram_, std::span(path).subspan(first, count)))
          add_stretch(c_f, stretch);
      });
}

const Ntt* PlannedDiagram::edge_matrix(NodeId id, std::uint8_t value) {
  auto cached = edges_.find({id, value});
  if (cached == edges_.end()) {
    if (!make_room()) return nullptr;
    const std::size_t k = wires_->params().k();
    if (identity_.size() == 0) identity_ = identity_matrix(wires_->algebra(), k);
    Ntt matrix = wires_->algebra().zeros<Form::ntt>(k * k);
    rows_.follow(diagram_, id, {value, identity_, &matrix});
    cached = edges_.emplace(std::pair(id, value), CachedEdge{std::move(matrix)}).first;
  }
  cached->second.last_use = evaluations_;
  return &cached->second.matrix;
}

// Edges of the path at hand stay: they are in use, and a path longer than the cache would otherwise never
// hit.
bool PlannedDiagram::make_room() {
  if (edges_.size() < most_edges_) return true;
  const auto oldest = std::min_element(edges_.begin(), edges_.end(), [](const auto& a, const auto& b) {
    return a.second.last_use < b.second.last_use;
  });
  if (oldest == edges_.end() || oldest->second.last_use == evaluations_) return false;
  edges_.erase(oldest);
  return true;
}

Ciphertext evaluate(PlannedDiagram& plan, Ciphertext&& whole) {
  require_accepted(plan.diagram(), whole);
  const Ntt c_f = plan.evaluate(whole.values, wires_of(plan.wires(), whole));
  return evaluated(std::move(whole), c_f);
}

Ciphertext evaluate(const Wires& wires, const policy::Diagram& diagram, Ciphertext&& whole) {
  require_accepted(diagram, whole);
  const Ntt c_f = policy_ciphertext(wires, diagram, whole.values, wires_of(wires, whole));
  return evaluated(std::move(whole), c_f);
}

}  // namespace latcrypt::bgg
