#include "policy/branch_table.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include <fmt/core.h>
#include "policy/text.hpp"

namespace latcrypt::policy {
namespace {

using Literal = BranchTable::Literal;
using Literals = BranchTable::Literals;
using Sum = BranchTable::Sum;

/// A sum may have so many branches before it is simplified.
constexpr std::size_t kMaxCandidates = 2048;
/// A step compares two literals. Storing one costs more, which keeps the memory near 32 MB.
constexpr std::size_t kMaxBranchSteps = std::size_t{1} << 25;
constexpr std::size_t kStepsToStore = 8;

[[noreturn]] void refuse_branches() {
  refuse(
      fmt::format("the policy's tests of text and tags expand past the limit of {} branches; declare the "
                  "values as a set or an enum, whose tests need none, or split the policy over several keys",
                  kMaxBranches));
}

std::span<const Literal> literals_of(const Literals& literals, std::uint32_t attribute) {
  const auto [first, last] = std::equal_range(literals.begin(), literals.end(), Literal{attribute, 0},
                                              [](Literal a, Literal b) { return a.attribute < b.attribute; });
  return {first, last};
}

/// Visits the cells of the recurrence "j of the first i + 1 operands" that can still reach `least`.
template <class Visit>
void for_each_count(std::size_t operands, std::size_t least, std::size_t most, const Visit& visit) {
  for (std::size_t i = 0; i < operands; ++i) {
    for (std::size_t j = std::min(most, i + 1); j > 0 && j + (operands - i - 1) >= least; --j) visit(i, j);
  }
}

}  // namespace

BranchTable::BranchTable(const Schema& schema, const Tree& tree, NodeTable& nodes)
    : schema_(&schema), nodes_(&nodes) {
  std::set<std::string> texts;
  for (const Term& term : tree) texts.insert(term.comparison.texts.begin(), term.comparison.texts.end());
  texts_.assign(texts.begin(), texts.end());
}

Sum BranchTable::of_diagram(NodeTable::Ref diagram) {
  Sum sum;
  if (diagram != kReject) sum.emplace(Literals(), diagram);
  return sum;
}

Sum BranchTable::of_test(const Comparison& comparison) const {
  std::set<Literal> literals;
  for (const std::string& text : comparison.texts) {
    literals.insert({static_cast<std::uint32_t>(comparison.attribute),
                     static_cast<std::uint32_t>(std::ranges::lower_bound(texts_, text) - texts_.begin())});
  }
  Sum sum;
  sum.emplace(Literals(literals.begin(), literals.end()), kAccept);
  return sum;
}

Sum BranchTable::any(std::span<const Sum> operands) {
  Sum sum;
  for (const Sum& operand : operands) {
    for (const auto& [literals, diagram] : operand) add(sum, literals, diagram);
  }
  simplify(sum);
  return sum;
}

Sum BranchTable::all(std::span<const Sum> operands) {
  Sum sum = of_diagram(kAccept);
  for (const Sum& operand : operands) {
    Sum product;
    add_product(product, sum, operand);
    simplify(product);
    sum = std::move(product);
  }
  return sum;
}

std::vector<Sum> BranchTable::at_least(std::span<const Sum> operands, std::size_t least, std::size_t most) {
  std::vector<std::size_t> sizes(most + 1);
  sizes[0] = 1;
  for_each_count(operands.size(), least, most, [&](std::size_t i, std::size_t j) {
    spend(1);
    sizes[j] += sizes[j - 1] * operands[i].size();
    if (sizes[j] > kMaxCandidates) refuse_branches();
  });

  std::vector<Sum> sums(most + 1);
  sums[0] = of_diagram(kAccept);
  for_each_count(operands.size(), least, most,
                 [&](std::size_t i, std::size_t j) { add_product(sums[j], sums[j - 1], operands[i]); });
  sums.erase(sums.begin(), sums.begin() + static_cast<std::ptrdiff_t>(least));
  return sums;
}

void BranchTable::check_size(const Sum& sum) const {
  if (sum.size() > kMaxBranches) refuse_branches();
  std::size_t edges = 0;
  for (const auto& [literals, diagram] : sum) edges += literals.size();
  if (edges <= kMaxKeyEdges) return;
  refuse(
      fmt::format("the policy's branches name {} texts, over the limit of {} edges in a key; declare the "
                  "values as a set or an enum, or split the policy over several keys",
                  edges, kMaxKeyEdges));
}

std::vector<TextTest> BranchTable::tests_of(const Literals& literals) const {
  std::vector<TextTest> tests;
  for (const auto& [attribute, text] : literals) {
    if (tests.empty() || tests.back().attribute != attribute || is_tags(attribute))
      tests.push_back({attribute, {}});
    tests.back().any_of.push_back(texts_[text]);
  }
  return tests;
}

void BranchTable::spend(std::size_t steps) {
  steps_ += steps;
  if (steps_ > kMaxBranchSteps) refuse_branches();
}

void BranchTable::add(Sum& sum, Literals literals, NodeTable::Ref diagram) {
  spend(kStepsToStore * (literals.size() + 1));
  if (diagram == kReject) return;
  const auto [entry, added] = sum.try_emplace(std::move(literals), diagram);
  if (!added) entry->second = nodes_->choose(entry->second, kAccept, diagram);
}

void BranchTable::add_product(Sum& sum, const Sum& a, const Sum& b) {
  for (const auto& [first, first_diagram] : a) {
    for (const auto& [second, second_diagram] : b) {
      spend(kStepsToStore * (first.size() + second.size() + 1));
      if (std::optional<Literals> literals = both(first, second))
        add(sum, std::move(*literals), nodes_->choose(first_diagram, second_diagram, kReject));
      if (sum.size() > kMaxCandidates) refuse_branches();
    }
  }
}

void BranchTable::simplify(Sum& sum) {
  if (sum.size() < 2) return;
  std::set<std::uint32_t> attributes;
  for (const auto& [literals, diagram] : sum) {
    for (const Literal& literal : literals) {
      if (!is_tags(literal.attribute)) attributes.insert(literal.attribute);
    }
  }
  for (bool joined = true; joined;) {
    joined = false;
    for (const std::uint32_t attribute : attributes) joined |= join_alternatives(sum, attribute);
  }
  if (sum.size() > kMaxCandidates) refuse_branches();
  drop_subsumed(sum);
}

// Branches that differ only in the values of one `text` attribute become one, which takes all those values.
bool BranchTable::join_alternatives(Sum& sum, std::uint32_t attribute) {
  std::map<std::pair<Literals, NodeTable::Ref>, std::set<Literal>> groups;
  const std::size_t before = sum.size();
  spend(before);
  for (auto entry = sum.begin(); entry != sum.end();) {
    const std::span<const Literal> values = literals_of(entry->first, attribute);
    if (values.empty()) {
      ++entry;
      continue;
    }
    Literals rest = entry->first;
    std::erase_if(rest, [&](const Literal& literal) { return literal.attribute == attribute; });
    groups[{std::move(rest), entry->second}].insert(values.begin(), values.end());
    entry = sum.erase(entry);
  }
  for (const auto& [rest, values] : groups) {
    Literals literals;
    std::ranges::merge(rest.first, values, std::back_inserter(literals));
    add(sum, std::move(literals), rest.second);
  }
  return sum.size() < before;
}

// A branch goes only if a single other one covers it. Two that cover it together might each need a wire that
// an older record lacks.
void BranchTable::drop_subsumed(Sum& sum) {
  // A branch can imply another only if its signature has all the bits of the other's.
  std::vector<std::pair<std::uint64_t, Sum::iterator>> branches;
  for (auto entry = sum.begin(); entry != sum.end(); ++entry) {
    std::uint64_t signature = 0;
    for (const auto& [attribute, text] : entry->first)
      signature |= std::uint64_t{1} << ((attribute * 31 + (is_tags(attribute) ? text : 0)) % 64);
    branches.emplace_back(signature, entry);
  }
  spend(branches.size() * branches.size());
  std::vector<Sum::iterator> subsumed;
  for (const auto& [signature, branch] : branches) {
    for (const auto& [other_signature, other] : branches) {
      if ((other_signature & ~signature) != 0 || other == branch) continue;
      spend(branch->first.size() + other->first.size());
      if (implies(branch->first, other->first) &&
          nodes_->choose(branch->second, other->second, kAccept) == kAccept) {
        subsumed.push_back(branch);
        break;
      }
    }
  }
  for (const Sum::iterator& branch : subsumed) sum.erase(branch);
}

bool BranchTable::is_tags(std::uint32_t attribute) const {
  return schema_->attributes()[attribute].type == Type::tags;
}

std::optional<Literals> BranchTable::both(const Literals& a, const Literals& b) const {
  Literals either;
  std::ranges::set_union(a, b, std::back_inserter(either));
  Literals result;
  for (std::size_t at = 0; at < either.size();) {
    const std::uint32_t attribute = either[at].attribute;
    const std::span<const Literal> joined = literals_of(either, attribute);
    const std::span<const Literal> first = literals_of(a, attribute);
    const std::span<const Literal> second = literals_of(b, attribute);
    at += joined.size();
    if (is_tags(attribute) || first.empty() || second.empty()) {
      result.insert(result.end(), joined.begin(), joined.end());
    } else if (joined.size() < first.size() + second.size()) {
      std::ranges::set_intersection(first, second, std::back_inserter(result));
    } else {
      return std::nullopt;
    }
  }
  return result;
}

bool BranchTable::implies(const Literals& strong, const Literals& weak) const {
  for (std::size_t at = 0; at < weak.size();) {
    const std::uint32_t attribute = weak[at].attribute;
    const std::span<const Literal> given = literals_of(strong, attribute);
    const std::span<const Literal> wanted = literals_of(weak, attribute);
    at += wanted.size();
    if (given.empty()) return false;
    if (!(is_tags(attribute) ? std::ranges::includes(given, wanted) : std::ranges::includes(wanted, given)))
      return false;
  }
  return true;
}

}  // namespace latcrypt::policy
