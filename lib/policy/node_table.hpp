#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "policy/diagram.hpp"

namespace latcrypt::policy {

/// Holds reduced ordered decision diagrams that share their nodes, so that equal functions have equal
/// references (Brace, Rudell and Bryant, "Efficient implementation of a BDD package", with 16 children a
/// node).
class NodeTable {
 public:
  /// A reference is kAccept, kReject or a node.
  using Ref = std::uint32_t;
  using Children = std::array<Ref, kRadix>;

  /// This is thrown when the budget of time and memory is spent. It never leaves the compiler.
  struct OverBudget {};

  NodeTable();
  NodeTable(const NodeTable&) = delete;
  NodeTable& operator=(const NodeTable&) = delete;

  /// Starts the next part of a formula. Each has a share of the budget, so one that explodes is stopped
  /// early.
  void start_part();

  /// The children must test only later wires.
  Ref node(std::size_t wire, const Children& children);
  /// Returns the diagram that is `then` where `condition` accepts, and `otherwise` elsewhere.
  Ref choose(Ref condition, Ref then, Ref otherwise);

  /// The terminals lie past every wire.
  [[nodiscard]] std::size_t wire_of(Ref ref) const { return nodes_[ref].wire; }
  [[nodiscard]] const Children& children_of(Ref ref) const { return nodes_[ref].children; }
  /// Returns the canonical diagram, unless it has over kMaxNodes nodes.
  [[nodiscard]] std::optional<Diagram> extract(Ref root) const;

 private:
  struct Entry {
    std::size_t wire = 0;
    Children children{};

    bool operator==(const Entry&) const = default;
  };

  using Choice = std::array<Ref, 3>;

  struct ChoiceHash {
    std::size_t operator()(const Choice& choice) const;
  };

  /// Hashes and compares references by the nodes that they name.
  struct ByContent {
    const std::vector<Entry>* nodes;

    std::size_t operator()(Ref ref) const;
    bool operator()(Ref a, Ref b) const { return (*nodes)[a] == (*nodes)[b]; }
  };

  void spend_step();
  [[nodiscard]] std::optional<Ref> known(const Choice& choice) const;
  [[nodiscard]] Choice below(Choice choice, std::size_t wire, unsigned value) const;
  [[nodiscard]] std::optional<std::vector<Ref>> reachable(Ref root) const;

  std::vector<Entry> nodes_;
  std::unordered_set<Ref, ByContent, ByContent> unique_;
  std::unordered_map<Choice, Ref, ChoiceHash> chosen_;
  std::size_t node_limit_ = 0;
  std::size_t steps_ = 0;
};

}  // namespace latcrypt::policy
