#include "compact_math/graph.hpp"

#include <algorithm>
#include <map>
#include <stdexcept>
#include <string>
#include <utility>

#include "latcrypt/error.hpp"

namespace latcrypt::compact {
namespace {

/// The edges are sorted. Clang 14 cannot compile ranges::equal_range().
std::span<const Edge> leaving(std::span<const Edge> edges, NodeNumber node) {
  return {std::ranges::lower_bound(edges, node, {}, &Edge::source),
          std::ranges::upper_bound(edges, node, {}, &Edge::source)};
}

bool check_sorted(std::span<const Edge> edges, Serial serial) {
  const std::span<const Edge> first = leaving(edges, kStart);
  std::map<NodeNumber, std::vector<Wire>> entries;
  for (const Edge& edge : first) entries[edge.target].push_back(edge.wire);

  // A branch is named by the node at which it is entered.
  std::map<NodeNumber, NodeNumber> branch_of;
  const std::vector<Wire> holder = holder_edges(serial);
  for (const auto& [node, wires] : entries) {
    if (node == kStart || wires != holder) return false;
    branch_of[node] = node;
  }

  const Edge* previous = nullptr;
  for (const Edge& edge : edges.subspan(first.size())) {
    const bool rises = edge.source != kAccepting && (edge.target == kAccepting || edge.target > edge.source);
    const auto own = branch_of.find(edge.source);
    if (!rises || own == branch_of.end()) return false;
    if (edge.target != kAccepting &&
        branch_of.try_emplace(edge.target, own->second).first->second != own->second)
      return false;
    if (previous != nullptr && previous->source == edge.source) {
      const Slot slot = edge.wire.slot();
      if (slot != previous->wire.slot() || slot.kind == Slot::Kind::tags || edge.wire == previous->wire)
        return false;
    }
    previous = &edge;
  }
  return true;
}

}  // namespace

bool check_graph(std::span<const Edge> edges, Serial serial) {
  if (std::ranges::is_sorted(edges)) return check_sorted(edges, serial);
  std::vector<Edge> sorted(edges.begin(), edges.end());
  std::ranges::sort(sorted);
  return check_sorted(sorted, serial);
}

Graph::Graph(std::vector<Edge> edges, Serial serial) : edges_(std::move(edges)), serial_(serial) {
  if (edges_.size() > kMaxEdges)
    throw Error(Cause::request, "a key has at most " + std::to_string(kMaxEdges) + " edges");
  std::ranges::sort(edges_);
  if (!check_graph(edges_, serial))
    throw Error(Cause::request, "the policy's graph is not safe to make a key for");

  // Every edge into a node precedes the edges out of it.
  std::map<NodeNumber, std::size_t> depths;
  for (const Edge& edge : edges_) {
    depths[edge.target] = std::max(depths[edge.target], depths[edge.source] + 1);
    wires_.push_back(edge.wire);
  }
  longest_path_ = depths[kAccepting];
  std::ranges::sort(wires_);
  wires_.erase(std::unique(wires_.begin(), wires_.end()), wires_.end());
}

// Only kStart can have several edges that a file satisfies: one for each branch.
std::optional<std::vector<Step>> Graph::find_path(const WireList& list, const Sent& sent) const {
  if (sent.size() != list.size()) throw std::logic_error("the wires sent are not a bitmap over the list");
  const auto step_along = [&](const Edge& edge) -> std::optional<Step> {
    const std::optional<std::size_t> position = list.position(edge.wire);
    if (!position || !sent[*position]) return std::nullopt;
    return Step{static_cast<std::size_t>(&edge - edges_.data()), *position};
  };
  const auto step_from = [&](NodeNumber node) -> std::optional<Step> {
    for (const Edge& edge : leaving(edges_, node)) {
      if (const std::optional<Step> step = step_along(edge)) return step;
    }
    return std::nullopt;
  };
  for (const Edge& entry : leaving(edges_, kStart)) {
    std::vector<Step> path;
    for (std::optional<Step> step = step_along(entry); step;
         step = step_from(edges_[path.back().edge].target)) {
      path.push_back(*step);
      if (edges_[step->edge].target == kAccepting) return path;
    }
  }
  return std::nullopt;
}

Sent Graph::usable(const WireList& list) const {
  Sent kept;
  for (const Wire& wire : list.wires()) kept.push_back(std::ranges::binary_search(wires_, wire));
  return kept;
}

}  // namespace latcrypt::compact
