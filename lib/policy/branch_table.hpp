#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "policy/branch.hpp"
#include "policy/node_table.hpp"
#include "policy/syntax.hpp"

namespace latcrypt::policy {

/// Expands the terms that test texts into disjunctive normal form, with a diagram for the rest of each
/// branch. Every function throws Cause::request once the branches, or the work on them, pass their limit.
class BranchTable {
 public:
  /// A literal is one text of one attribute. Texts are numbered in their sorted order.
  struct Literal {
    std::uint32_t attribute = 0;
    std::uint32_t text = 0;

    auto operator<=>(const Literal&) const = default;
  };
  /// The literals are sorted. Those of one `text` attribute are alternatives, and every tag is required.
  using Literals = std::vector<Literal>;
  /// A sum is an `or` of branches. None of its diagrams is kReject.
  using Sum = std::map<Literals, NodeTable::Ref>;

  /// The schema and the nodes must outlive it.
  BranchTable(const Schema& schema, const Tree& tree, NodeTable& nodes);

  static Sum of_diagram(NodeTable::Ref diagram);
  [[nodiscard]] Sum of_test(const Comparison& comparison) const;
  Sum any(std::span<const Sum> operands);
  Sum all(std::span<const Sum> operands);
  /// Returns a sum for each count from `least` to `most`, which holds if so many operands do.
  std::vector<Sum> at_least(std::span<const Sum> operands, std::size_t least, std::size_t most);

  /// Throws if no key could hold the sum.
  void check_size(const Sum& sum) const;
  [[nodiscard]] std::vector<TextTest> tests_of(const Literals& literals) const;

 private:
  void spend(std::size_t steps);
  void add(Sum& sum, Literals literals, NodeTable::Ref diagram);
  void add_product(Sum& sum, const Sum& a, const Sum& b);
  void simplify(Sum& sum);
  bool join_alternatives(Sum& sum, std::uint32_t attribute);
  void drop_subsumed(Sum& sum);
  [[nodiscard]] bool is_tags(std::uint32_t attribute) const;
  [[nodiscard]] std::optional<Literals> both(const Literals& a, const Literals& b) const;
  [[nodiscard]] bool implies(const Literals& strong, const Literals& weak) const;

  const Schema* schema_;
  NodeTable* nodes_;
  std::vector<std::string> texts_;
  std::size_t steps_ = 0;
};

}  // namespace latcrypt::policy
