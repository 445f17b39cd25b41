#include "policy/advice.hpp"

#include <algorithm>
#include <functional>
#include <set>
#include <utility>

#include <fmt/core.h>
#include "policy/text.hpp"

namespace latcrypt::policy {
namespace {

constexpr std::size_t kMaxPairs = 3;
constexpr std::size_t kMaxNotes = 8;

/// A span is the first and the last attribute that a term tests, in the schema's order.
using Span = std::pair<std::size_t, std::size_t>;

/// Finds the places where a term's operands leave out attributes between them.
std::set<Span> gaps_in(const Tree& tree) {
  std::set<Span> gaps;
  std::vector<Span> spans;
  for (const Term& term : tree) {
    std::vector<Span> parts;
    parts.reserve(term.operands.size());
    for (const std::size_t operand : term.operands) parts.push_back(spans[operand]);
    if (parts.empty()) parts.emplace_back(term.comparison.attribute, term.comparison.attribute);
    std::ranges::sort(parts);

    Span whole = parts.front();
    for (const auto& [first, last] : parts) {
      if (first > whole.second + 1) gaps.emplace(whole.second, first);
      whole.second = std::max(whole.second, last);
    }
    spans.push_back(whole);
  }
  return gaps;
}

std::set<std::size_t> tested_attributes(const Tree& tree) {
  std::set<std::size_t> tested;
  for (const Term& term : tree) {
    if (term.kind == Term::Kind::comparison) tested.insert(term.comparison.attribute);
  }
  return tested;
}

std::string values_of(const Attribute& attribute) {
  if (!attribute.scale) return "";
  const Scale::Range& range = attribute.scale->range();
  return ", as " + attribute.name + " runs from " + range.min + " to " + range.max + " by " + range.step;
}

}  // namespace

std::string advice_on_size(const Schema& schema, const Tree& tree) {
  // A gap costs nodes only if the policy tests something inside it, while it must remember what came before.
  const std::set<std::size_t> tested = tested_attributes(tree);
  std::vector<Span> gaps;
  for (const Span& gap : gaps_in(tree)) {
    if (*tested.upper_bound(gap.first) < gap.second) gaps.push_back(gap);
  }
  if (gaps.empty()) return "shorten its lists and its 'K of', or split it over several keys";

  std::ranges::stable_sort(gaps, std::greater<>(), [](const Span& gap) { return gap.second - gap.first; });
  std::vector<std::string> pairs;
  for (const auto& [first, second] : std::span(gaps).first(std::min(gaps.size(), kMaxPairs))) {
    pairs.push_back(shown(schema.attributes()[first].name) + " with " +
                    shown(schema.attributes()[second].name));
  }
  if (gaps.size() > kMaxPairs) pairs.push_back(fmt::format("and {} more pairs", gaps.size() - kMaxPairs));
  return "in the schema, place together the attributes that it combines: " + join(pairs, ", ");
}

std::vector<std::string> constant_comparisons(const Schema& schema, const Tree& tree) {
  std::vector<std::string> notes;
  for (const Term& term : tree) {
    if (term.kind != Term::Kind::comparison || notes.size() == kMaxNotes) continue;
    const Comparison& comparison = term.comparison;
    const Attribute& attribute = schema.attributes()[comparison.attribute];
    if (attribute.is_text()) continue;
    if (comparison.codes.empty()) {
      notes.push_back(shown(comparison.text) + " never holds" + values_of(attribute));
    } else if (attribute.type != Type::set && comparison.codes.front() == Interval{0, attribute.top()}) {
      notes.push_back(shown(comparison.text) + " always holds" + values_of(attribute));
    }
  }
  return notes;
}

std::vector<std::string> attribute_notes(const Schema& schema, const Tree& tree) {
  std::vector<std::string> notes;
  for (const std::size_t index : tested_attributes(tree)) {
    if (notes.size() >= kMaxNotes) break;
    const Attribute& attribute = schema.attributes()[index];
    if (attribute.round_down) {
      notes.push_back(attribute.name + " is rounded down to its step (" + attribute.scale->range().step +
                      "): the policy sees the lower end of each band");
    }
    if (attribute.type == Type::enumeration && attribute.values.list().size() < attribute.capacity) {
      notes.push_back(attribute.name + " can gain values, which " + (attribute.ordered ? "'>', '>=', " : "") +
                      "'!=' and 'not' will admit");
    }
    if (attribute.optional)
      notes.push_back(attribute.name + " may be missing: then no comparison with it holds, negated or not");
  }
  for (const Attribute& attribute : schema.attributes()) {
    if (attribute.restricted && notes.size() < kMaxNotes)
      notes.push_back(attribute.name + " is restricted: a key opens such records only if it is granted them");
  }
  return notes;
}

}  // namespace latcrypt::policy
