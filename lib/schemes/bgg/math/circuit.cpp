#include "bgg_math/circuit.hpp"

#include <algorithm>
#include <optional>

#include "base/progress.hpp"

namespace latcrypt::bgg {
namespace {

using policy::Diagram;
using policy::kFirstNode;
using policy::NodeId;

/// Accumulates C_f from the nodes of a path, which a pass meets from the last to the first.
class PathSum {
 public:
  PathSum(const Wires& wires, const Diagram& diagram, const policy::WireValues& values,
          const WireSource& source)
      : values_(values),
        source_(source),
        stretches_(stretches(wires, diagram, diagram.walk(values).nodes)),
        sum_(wires.algebra().zeros<Form::ntt>(wires.params().k())) {}

  /// If the path visits one of these nodes, moves it to the front and gives the edge that leaves it.
  std::optional<NodeRows::Edge> visit(std::vector<NodeId>& ids) {
    if (stretches_.empty()) return std::nullopt;
    Stretch& stretch = stretches_.back();
    const auto visited = std::ranges::find(ids, stretch.nodes.back());
    if (visited == ids.end()) return std::nullopt;
    std::iter_swap(ids.begin(), visited);

    if (fetched_wire_ != stretch.first_wire) fetched_ = source_(stretch.first_wire, stretch.nodes.size());
    fetched_wire_ = stretch.first_wire;
    stretch.nodes.pop_back();
    const std::size_t step = stretch.nodes.size();
    const std::size_t k = sum_.size();
    const NodeRows::Edge edge{values_[stretch.first_wire + step], fetched_.slice(step * k, k), &sum_};
    if (step == 0) stretches_.pop_back();
    return edge;
  }

  Ntt take() { return std::move(sum_); }

 private:
  const policy::WireValues& values_;
  const WireSource& source_;
  std::vector<Stretch> stretches_;
  Ntt sum_;
  Ntt fetched_;
  std::optional<std::size_t> fetched_wire_;
};

enum class Keep { all_rows, live_rows };

NodeRows pass(const Wires& wires, const Diagram& diagram, Keep keep, PathSum* path) {
  const std::size_t k = wires.params().k();
  const std::size_t end = kFirstNode + diagram.nodes.size();
  std::vector<std::size_t> edges_in(end);
  for (const policy::Node& node : diagram.nodes) {
    for (const NodeId child : node.children) ++edges_in[child];
  }

  NodeRows rows(wires, diagram.nodes.size());
  const std::size_t slice = wires.slice(policy::kRadix);
  for (NodeId next = kFirstNode; next < end;) {
    ProgressScope::report(next - kFirstNode, diagram.nodes.size());
    // The nodes of one wire do not depend on each other, so they go to the back end together.
    std::vector<NodeId> ids{next++};
    const std::size_t wire = diagram.node(ids.front()).wire;
    while (next < end && diagram.node(next).wire == wire && ids.size() < slice) ids.push_back(next++);

    const std::optional<NodeRows::Edge> edge = path != nullptr ? path->visit(ids) : std::nullopt;
    const Ntt computed = rows.compute(diagram, ids, edge ? &*edge : nullptr);
    for (std::size_t i = 0; i < ids.size(); ++i) {
      rows.set(ids[i], Ntt(computed.slice(i * k, k)));
      for (const NodeId child : diagram.node(ids[i]).children) {
        if (--edges_in[child] == 0 && keep == Keep::live_rows) rows.set(child, {});
      }
    }
  }
  return rows;
}

}  // namespace

NodeRows all_rows(const Wires& wires, const Diagram& diagram) {
  return pass(wires, diagram, Keep::all_rows, nullptr);
}

Ntt policy_row(const Wires& wires, const Diagram& diagram) {
  return Ntt(pass(wires, diagram, Keep::live_rows, nullptr)[diagram.root]);
}

Ntt policy_ciphertext(const Wires& wires, const Diagram& diagram, const policy::WireValues& values,
                      const WireSource& source) {
  require_shape(values.size() == wires.params().wires());
  PathSum path(wires, diagram, values, source);
  pass(wires, diagram, Keep::live_rows, &path);
  return path.take();
}

}  // namespace latcrypt::bgg
