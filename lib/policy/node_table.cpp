#include "policy/node_table.hpp"

#include <algorithm>
#include <functional>
#include <limits>
#include <map>
#include <span>
#include <utility>

namespace latcrypt::policy {
namespace {

/// A step is a request for a node or a choice, so there are at most as many nodes: about 100 MB.
constexpr std::size_t kMaxSteps = std::size_t{1} << 20;
constexpr std::size_t kMaxNodesOfPart = 32 * kMaxNodes;

std::size_t mix(std::size_t hash, std::span<const NodeTable::Ref> refs) {
  for (const NodeTable::Ref ref : refs) hash = (hash ^ hash >> 32 ^ ref) * 0x9E3779B97F4A7C15;
  return hash;
}

}  // namespace

std::size_t NodeTable::ChoiceHash::operator()(const Choice& choice) const { return mix(0, choice); }

std::size_t NodeTable::ByContent::operator()(Ref ref) const {
  const Entry& entry = (*nodes)[ref];
  return mix(entry.wire << 24, entry.children);
}

NodeTable::NodeTable()
    : nodes_(kFirstNode, {std::numeric_limits<std::size_t>::max(), {}}), unique_(0, {&nodes_}, {&nodes_}) {
  start_part();
}

void NodeTable::start_part() {
  node_limit_ = nodes_.size() + kMaxNodesOfPart;
  // clear() would keep the buckets of the largest part, and sweep them for every later one.
  chosen_ = decltype(chosen_)();
}

void NodeTable::spend_step() {
  if (++steps_ > kMaxSteps || nodes_.size() > node_limit_) throw OverBudget{};
}

NodeTable::Ref NodeTable::node(std::size_t wire, const Children& children) {
  spend_step();
  if (std::ranges::count(children, children[0]) == kRadix) return children[0];
  nodes_.push_back({wire, children});
  const auto [found, added] = unique_.insert(static_cast<Ref>(nodes_.size() - 1));
  if (!added) nodes_.pop_back();
  return *found;
}

std::optional<NodeTable::Ref> NodeTable::known(const Choice& choice) const {
  const auto [condition, then, otherwise] = choice;
  if (condition == kAccept || then == otherwise) return then;
  if (condition == kReject) return otherwise;
  if ((then == kAccept || then == condition) && (otherwise == kReject || otherwise == condition))
    return condition;
  const auto found = chosen_.find(choice);
  if (found == chosen_.end()) return std::nullopt;
  return found->second;
}

NodeTable::Choice NodeTable::below(Choice choice, std::size_t wire, unsigned value) const {
  for (Ref& ref : choice) {
    if (wire_of(ref) == wire) ref = nodes_[ref].children[value];
  }
  return choice;
}

NodeTable::Ref NodeTable::choose(Ref condition, Ref then, Ref otherwise) {
  struct Pending {
    Choice choice;
    Entry entry;
    unsigned filled = 0;
  };
  spend_step();
  // A path can be 1,639 wires long, too deep to recurse on a small thread stack.
  std::vector<Pending> stack;
  Choice wanted{condition, then, otherwise};
  while (true) {
    std::optional<Ref> result = known(wanted);
    if (!result) {
      stack.push_back({wanted, {std::min({wire_of(wanted[0]), wire_of(wanted[1]), wire_of(wanted[2])}), {}}});
    }
    while (result) {
      if (stack.empty()) return *result;
      Pending& parent = stack.back();
      parent.entry.children[parent.filled++] = *result;
      if (parent.filled < kRadix) break;
      result = node(parent.entry.wire, parent.entry.children);
      chosen_.emplace(parent.choice, *result);
      stack.pop_back();
    }
    wanted = below(stack.back().choice, stack.back().entry.wire, stack.back().filled);
  }
}

std::optional<std::vector<NodeTable::Ref>> NodeTable::reachable(Ref root) const {
  std::vector<Ref> found;
  std::vector<bool> seen(nodes_.size());
  const auto visit = [&](Ref ref) {
    if (ref >= kFirstNode && !seen[ref]) found.push_back(ref);
    seen[ref] = true;
  };
  visit(root);
  for (std::size_t next = 0; next < found.size(); ++next) {
    if (found.size() > kMaxNodes) return std::nullopt;
    std::ranges::for_each(nodes_[found[next]].children, visit);
  }
  return found;
}

std::optional<Diagram> NodeTable::extract(Ref root) const {
  const std::optional<std::vector<Ref>> refs = reachable(root);
  if (!refs) return std::nullopt;
  std::map<std::size_t, std::vector<Ref>, std::greater<>> by_wire;
  for (const Ref ref : *refs) by_wire[wire_of(ref)].push_back(ref);

  Diagram diagram;
  std::unordered_map<Ref, NodeId> ids{{kAccept, kAccept}, {kReject, kReject}};
  for (const auto& [wire, level] : by_wire) {
    std::map<std::array<NodeId, kRadix>, Ref> sorted;
    for (const Ref ref : level) {
      std::array<NodeId, kRadix> children{};
      std::ranges::transform(nodes_[ref].children, children.begin(),
                             [&](Ref child) { return ids.at(child); });
      sorted.emplace(children, ref);
    }
    for (const auto& [children, ref] : sorted) {
      ids.emplace(ref, static_cast<NodeId>(kFirstNode + diagram.nodes.size()));
      diagram.nodes.push_back({static_cast<std::uint16_t>(wire), children});
    }
  }
  diagram.root = ids.at(root);
  return diagram;
}

}  // namespace latcrypt::policy
