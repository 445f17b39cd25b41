#include <algorithm>
#include <functional>
#include <optional>
#include <span>
#include <utility>

#include <fmt/core.h>
#include "policy/advice.hpp"
#include "policy/node_table.hpp"
#include "policy/syntax.hpp"
#include "policy/text.hpp"

namespace latcrypt::policy {
namespace {

using Ref = NodeTable::Ref;

constexpr std::uint64_t ones(std::size_t bits) {
  return bits < 64 ? (std::uint64_t{1} << bits) - 1 : ~std::uint64_t{0};
}

Ref test_member(NodeTable& node_table, BitPosition at) {
  NodeTable::Children children{};
  for (unsigned value = 0; value < kRadix; ++value)
    children[value] = (value >> at.bit & 1) != 0 ? kAccept : kReject;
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

Ref compile_term(NodeTable& node_table, const Schema& schema, const Term& term,
                 const std::vector<Ref>& compiled) {
  node_table.start_part();
  if (term.kind == Term::Kind::comparison) {
    const Attribute& attribute = schema.attributes()[term.comparison.attribute];
    const std::vector<Interval>& codes = term.comparison.codes;
    if (attribute.type == Type::set) return test_member(node_table, attribute.position(codes.front().low));
    return test_codes(node_table, attribute, codes, 0, 0);
  }

  std::vector<Ref> operands;
  operands.reserve(term.operands.size());
  for (const std::size_t operand : term.operands) operands.push_back(compiled[operand]);
  if (term.kind == Term::Kind::negation) return node_table.choose(operands.front(), kReject, kAccept);

  // With late wires first, each operand goes on top of what is built, which it then need not copy.
  std::ranges::stable_sort(operands, std::greater<>(), [&](Ref ref) { return node_table.wire_of(ref); });
  if (term.kind != Term::Kind::at_least) return join_all(node_table, term.kind, std::move(operands));
  if (term.count == 1) return join_all(node_table, Term::Kind::any, std::move(operands));
  if (term.count == operands.size()) return join_all(node_table, Term::Kind::all, std::move(operands));
  return threshold(node_table, term.count, operands);
}

}  // namespace

Diagram compile(const Schema& schema, const Tree& tree) {
  const std::string limit = fmt::format("the limit of {} nodes; ", kMaxNodes);
  NodeTable node_table;
  std::vector<Ref> compiled;
  try {
    for (const Term& term : tree) compiled.push_back(compile_term(node_table, schema, term, compiled));
  } catch (const NodeTable::OverBudget&) {
    refuse("the policy's diagram grows far past " + limit + advice_on_size(schema, tree));
  }
  std::optional<Diagram> diagram = node_table.extract(compiled.back());
  if (!diagram) refuse("the policy's diagram is over " + limit + advice_on_size(schema, tree));
  return std::move(*diagram);
}

}  // namespace latcrypt::policy
