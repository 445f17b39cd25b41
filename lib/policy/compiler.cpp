#include <algorithm>
#include <functional>
#include <optional>
#include <span>
#include <utility>

#include "policy/advice.hpp"
#include "policy/forest.hpp"
#include "policy/syntax.hpp"
#include "policy/text.hpp"

namespace latcrypt::policy {
namespace {

using Ref = Forest::Ref;

constexpr std::uint64_t ones(std::size_t bits) {
  return bits < 64 ? (std::uint64_t{1} << bits) - 1 : ~std::uint64_t{0};
}

Ref test_member(Forest& forest, BitPosition at) {
  Forest::Children children{};
  for (unsigned value = 0; value < kRadix; ++value)
    children[value] = (value >> at.bit & 1) != 0 ? kAccept : kReject;
  return forest.node(at.wire, children);
}

/// The test for `codes` once the first `read` bits are known to be those of `low`, whose other bits are zero.
/// It recurses once for each of the attribute's wires, which are at most 16.
Ref test_codes(Forest& forest, const Attribute& attribute, std::span<const Interval> codes, std::size_t read,
               std::uint64_t low) {
  const std::size_t unread = attribute.bits() - read;
  const Interval possible{std::min(low, attribute.top()), std::min(low | ones(unread), attribute.top())};
  const auto first = std::ranges::lower_bound(codes, possible.low, {}, &Interval::high);
  if (first == codes.end() || first->low > possible.high) return kReject;
  if (first->low <= possible.low && first->high >= possible.high) return kAccept;

  const BitPosition at = attribute.position(read);
  const std::size_t width = std::min<std::size_t>(at.bit + 1, unread);
  Forest::Children by_digit{};
  for (std::uint64_t digit = 0; digit <= ones(width); ++digit) {
    by_digit[digit] = test_codes(forest, attribute, codes, read + width, low | digit << (unread - width));
  }
  Forest::Children children{};
  for (unsigned value = 0; value < kRadix; ++value)
    children[value] = by_digit[value >> (at.bit + 1 - width) & ones(width)];
  return forest.node(at.wire, children);
}

/// Joins neighbours, then neighbouring pairs, and so on: a fold would copy its whole result for each operand.
Ref join_all(Forest& forest, Term::Kind kind, std::vector<Ref> operands) {
  for (std::size_t stride = 1; stride < operands.size(); stride *= 2) {
    forest.start_part();
    for (std::size_t i = 0; i + stride < operands.size(); i += 2 * stride) {
      const Ref other = operands[i + stride];
      operands[i] = kind == Term::Kind::all ? forest.choose(operands[i], other, kReject)
                                            : forest.choose(operands[i], kAccept, other);
    }
  }
  return operands.front();
}

/// at_least[j] says that j of the operands so far hold. Only those j that can still reach `count` are kept
/// up.
Ref threshold(Forest& forest, std::size_t count, const std::vector<Ref>& operands) {
  std::vector<Ref> at_least(count + 1, kReject);
  at_least[0] = kAccept;
  for (std::size_t seen = 1; seen <= operands.size(); ++seen) {
    const std::size_t left = operands.size() - seen;
    for (std::size_t j = std::min(count, seen); j > 0 && j + left >= count; --j) {
      at_least[j] = forest.choose(operands[seen - 1], at_least[j - 1], at_least[j]);
    }
  }
  return at_least[count];
}

Ref compile_term(Forest& forest, const Schema& schema, const Term& term, const std::vector<Ref>& compiled) {
  forest.start_part();
  if (term.kind == Term::Kind::comparison) {
    const Attribute& attribute = schema.attributes()[term.comparison.attribute];
    const std::vector<Interval>& codes = term.comparison.codes;
    if (attribute.type == Type::set) return test_member(forest, attribute.position(codes.front().low));
    return test_codes(forest, attribute, codes, 0, 0);
  }

  std::vector<Ref> operands;
  operands.reserve(term.operands.size());
  for (const std::size_t operand : term.operands) operands.push_back(compiled[operand]);
  if (term.kind == Term::Kind::negation) return forest.choose(operands.front(), kReject, kAccept);

  // With late wires first, each operand goes on top of what is built, which it then need not copy.
  std::ranges::stable_sort(operands, std::greater<>(), [&](Ref ref) { return forest.wire_of(ref); });
  if (term.kind != Term::Kind::at_least) return join_all(forest, term.kind, std::move(operands));
  if (term.count == 1) return join_all(forest, Term::Kind::any, std::move(operands));
  if (term.count == operands.size()) return join_all(forest, Term::Kind::all, std::move(operands));
  return threshold(forest, term.count, operands);
}

}  // namespace

Diagram compile(const Schema& schema, const Tree& tree) {
  const std::string limit = "the limit of " + std::to_string(kMaxNodes) + " nodes; ";
  Forest forest;
  std::vector<Ref> compiled;
  try {
    for (const Term& term : tree) compiled.push_back(compile_term(forest, schema, term, compiled));
  } catch (const Forest::Exhausted&) {
    refuse("the policy's diagram grows far past " + limit + advice_on_size(schema, tree));
  }
  std::optional<Diagram> diagram = forest.extract(compiled.back());
  if (!diagram) refuse("the policy's diagram is over " + limit + advice_on_size(schema, tree));
  return std::move(*diagram);
}

}  // namespace latcrypt::policy
