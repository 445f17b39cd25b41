#include <algorithm>
#include <array>
#include <functional>
#include <optional>
#include <span>
#include <utility>
#include <variant>

#include <fmt/core.h>
#include "policy/advice.hpp"
#include "policy/branch_table.hpp"
#include "policy/node_table.hpp"
#include "policy/syntax.hpp"
#include "policy/text.hpp"

namespace latcrypt::policy {
namespace {

using Ref = NodeTable::Ref;

constexpr std::uint64_t ones(std::size_t bits) {
  return bits < 64 ? (std::uint64_t{1} << bits) - 1 : ~std::uint64_t{0};
}

Ref test_member(NodeTable& node_table, BitPosition at, bool negated) {
  NodeTable::Children children{};
  for (unsigned value = 0; value < kRadix; ++value)
    children[value] = ((value >> at.bit & 1) != 0) != negated ? kAccept : kReject;
  return node_table.node(at.wire, children);
}

/// Builds the test for `codes` once the first `read` bits are known to be those of `low`, whose other bits
/// are zero. It recurses once for each of the attribute's wires, which are at most 16.
Ref test_codes(NodeTable& node_table, const Attribute& attribute, std::span<const Interval> codes,
               std::size_t read, std::uint64_t low) {
  const std::size_t unread = attribute.bits() - read;
  const Interval possible{std::min(low, attribute.top()), std::min(low | ones(unread), attribute.top())};
  const auto first = std::ranges::lower_bound(codes, possible.low, {}, &Interval::high);
  if (first == codes.end() || first->low > possible.high) return kReject;
  if (first->low <= possible.low && first->high >= possible.high) return kAccept;

  const BitPosition at = attribute.position(read);
  const std::size_t width = std::min<std::size_t>(at.bit + 1, unread);
  NodeTable::Children by_digit{};
  for (std::uint64_t digit = 0; digit <= ones(width); ++digit) {
    by_digit[digit] = test_codes(node_table, attribute, codes, read + width, low | digit << (unread - width));
  }
  NodeTable::Children children{};
  for (unsigned value = 0; value < kRadix; ++value)
    children[value] = by_digit[value >> (at.bit + 1 - width) & ones(width)];
  return node_table.node(at.wire, children);
}

/// Joins neighbours, then neighbouring pairs, and so on: a fold would copy its whole result for each operand.
Ref join_all(NodeTable& node_table, Term::Kind kind, std::vector<Ref> operands) {
  for (std::size_t stride = 1; stride < operands.size(); stride *= 2) {
    node_table.start_part();
    for (std::size_t i = 0; i + stride < operands.size(); i += 2 * stride) {
      const Ref other = operands[i + stride];
      operands[i] = kind == Term::Kind::all ? node_table.choose(operands[i], other, kReject)
                                            : node_table.choose(operands[i], kAccept, other);
    }
  }
  return operands.front();
}

/// at_least[j] says that j of the operands so far hold. Only those j that can still reach `count` are kept
/// up.
Ref threshold(NodeTable& node_table, std::size_t count, const std::vector<Ref>& operands) {
  std::vector<Ref> at_least(count + 1, kReject);
  at_least[0] = kAccept;
  for (std::size_t seen = 1; seen <= operands.size(); ++seen) {
    const std::size_t left = operands.size() - seen;
    for (std::size_t j = std::min(count, seen); j > 0 && j + left >= count; --j) {
      at_least[j] = node_table.choose(operands[seen - 1], at_least[j - 1], at_least[j]);
    }
  }
  return at_least[count];
}

/// Returns the diagram that accepts where at least `count` of the operands do.
Ref combine(NodeTable& node_table, std::size_t count, std::vector<Ref> operands) {
  if (count == 0) return kAccept;
  if (count > operands.size()) return kReject;
  // With late wires first, each operand goes on top of what is built, which it then need not copy.
  std::ranges::stable_sort(operands, std::greater<>(), [&](Ref ref) { return node_table.wire_of(ref); });
  if (count == 1) return join_all(node_table, Term::Kind::any, std::move(operands));
  if (count == operands.size()) return join_all(node_table, Term::Kind::all, std::move(operands));
  return threshold(node_table, count, operands);
}

/// Says for each term whether it stands under an odd number of negations.
std::vector<bool> negated_terms(const Tree& tree) {
  std::vector<bool> negated(tree.size());
  for (std::size_t i = tree.size(); i-- > 0;) {
    for (const std::size_t operand : tree[i].operands)
      negated[operand] = negated[i] != (tree[i].kind == Term::Kind::negation);
  }
  return negated;
}

/// Compiles the terms of a tree in their order. A term stays a diagram unless it tests a text.
///
/// A term is true, false or unknown, as in SQL. Its result says where it is true, or if it is negated, where
/// it is false. The parser lets no test of a text be negated.
class Compiler {
 public:
  using Sum = BranchTable::Sum;

  Compiler(const Schema& schema, const Tree& tree)
      : schema_(&schema), tree_(&tree), branches_(schema, tree, nodes_) {}

  std::vector<Branch> run() {
    try {
      const std::vector<bool> negated = negated_terms(*tree_);
      for (const Term& term : *tree_) compiled_.push_back(compile_term(term, negated[compiled_.size()]));
    } catch (const NodeTable::OverBudget&) {
      refuse_size("grows far past", kMaxNodes);
    }
    const Ref* whole = std::get_if<Ref>(&compiled_.back());
    const Sum sum = whole != nullptr ? BranchTable::of_diagram(*whole) : std::get<Sum>(compiled_.back());
    branches_.check_size(sum);

    std::vector<Branch> branches;
    std::size_t nodes = 0;
    for (const auto& [literals, root] : sum) {
      std::optional<Diagram> diagram = nodes_.extract(root);
      if (!diagram) refuse_size("is over", kMaxNodes);
      nodes += diagram->nodes.size();
      if (nodes > kMaxKeyEdges) refuse_size("has a copy in each branch, and these are over", kMaxKeyEdges);
      branches.push_back({branches_.tests_of(literals), std::move(*diagram)});
    }
    std::ranges::sort(branches, {}, &Branch::tests);
    return branches;
  }

 private:
  using Compiled = std::variant<Ref, Sum>;

  [[noreturn]] void refuse_size(std::string_view how, std::size_t limit) const {
    refuse(fmt::format("the policy's diagram {} the limit of {} nodes; {}", how, limit,
                       advice_on_size(*schema_, *tree_)));
  }

  Compiled compile_comparison(const Comparison& comparison, bool negated) {
    const Attribute& attribute = schema_->attributes()[comparison.attribute];
    if (attribute.is_text()) return branches_.of_test(comparison);
    if (attribute.type == Type::set)
      return test_member(nodes_, attribute.position(comparison.codes.front().low), negated);
    const std::uint64_t last = comparison.asks_missing ? attribute.top() : attribute.last_value();
    return test_codes(nodes_, attribute, negated ? complement(comparison.codes, last) : comparison.codes, 0,
                      0);
  }

  Compiled compile_term(const Term& term, bool negated) {
    nodes_.start_part();
    if (term.kind == Term::Kind::comparison) return compile_comparison(term.comparison, negated);

    std::vector<Ref> diagrams;
    std::vector<Sum> sums;
    for (const std::size_t operand : term.operands) {
      if (const Ref* diagram = std::get_if<Ref>(&compiled_[operand])) {
        diagrams.push_back(*diagram);
      } else {
        sums.push_back(std::move(std::get<Sum>(compiled_[operand])));
      }
    }
    std::size_t count = term.kind == Term::Kind::all ? term.operands.size() : 1;
    if (term.kind == Term::Kind::at_least) count = term.count;
    if (negated) count = term.operands.size() - count + 1;
    if (sums.empty()) return combine(nodes_, count, std::move(diagrams));
    return expand(count, diagrams, std::move(sums));
  }

  /// `count` operands hold if some j of the sums do, and count - j of the diagrams.
  Sum expand(std::size_t count, const std::vector<Ref>& diagrams, std::vector<Sum> sums) {
    const auto rest = [&](std::size_t j) {
      return BranchTable::of_diagram(combine(nodes_, count - j, diagrams));
    };
    if (count == 1) {
      sums.push_back(rest(0));
      return branches_.any(sums);
    }
    if (count == diagrams.size() + sums.size()) {
      sums.insert(sums.begin(), rest(sums.size()));
      return branches_.all(sums);
    }
    const std::size_t least = count - std::min(count, diagrams.size());
    std::vector<Sum> ways = branches_.at_least(sums, least, std::min(count, sums.size()));
    for (std::size_t i = 0; i < ways.size(); ++i)
      ways[i] = branches_.all(std::array{rest(least + i), std::move(ways[i])});
    return branches_.any(ways);
  }

  const Schema* schema_;
  const Tree* tree_;
  NodeTable nodes_;
  BranchTable branches_;
  std::vector<Compiled> compiled_;
};

}  // namespace

std::vector<Branch> compile(const Schema& schema, const Tree& tree) { return Compiler(schema, tree).run(); }

Diagram sole_diagram(const std::vector<Branch>& branches) {
  return branches.size() == 1 && branches.front().tests.empty() ? branches.front().diagram
                                                                : Diagram{{}, kReject};
}

}  // namespace latcrypt::policy
