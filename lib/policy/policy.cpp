#include "policy/policy.hpp"

#include <algorithm>
#include <utility>

#include "latcrypt/reason.hpp"
#include "policy/advice.hpp"
#include "policy/lexer.hpp"
#include "policy/syntax.hpp"
#include "policy/text.hpp"

namespace latcrypt::policy {
namespace {

/// The tree could hold before `and not NAME` was added for each of the `withheld`.
Policy policy_of(const Schema& schema, Tree tree, const std::vector<std::string>& withheld) {
  std::vector<Branch> branches = compile(schema, tree);
  std::vector<std::string> notes = constant_comparisons(schema, tree);
  if (branches.empty() && !withheld.empty()) {
    throw DetailedError(
        Cause::request,
        "the policy can never hold without a grant of what is restricted (" + join(withheld, ", ") + ")",
        Reason::needs_grant);
  }
  if (branches.empty())
    refuse("the policy can never hold: " +
           (notes.empty() ? "its parts contradict each other" : notes.front()));
  for (std::string& note : attribute_notes(schema, tree)) notes.push_back(std::move(note));
  std::vector<std::string> warnings;
  for (const Term& term : tree) {
    if (term.comparison.warning) warnings.push_back(*term.comparison.warning);
  }
  return {sole_diagram(branches), std::move(branches), print(tree),
          std::move(notes),       std::move(warnings), std::make_shared<const Tree>(std::move(tree))};
}

}  // namespace

bool Policy::admits(const Record& record) const {
  std::vector<Text> folded;
  folded.reserve(record.texts.size());
  for (const Text& text : record.texts) folded.push_back({text.attribute, fold(text.text)});
  const auto passes = [&](const TextTest& test) {
    return std::ranges::any_of(folded, [&](const Text& text) {
      return text.attribute == test.attribute && std::ranges::binary_search(test.any_of, text.text);
    });
  };
  return std::ranges::any_of(branches, [&](const Branch& branch) {
    return branch.diagram.accepts(record.wires) && std::ranges::all_of(branch.tests, passes);
  });
}

Policy Policy::compile(const Schema& schema, std::string_view text) {
  return policy_of(schema, parse(schema, text), {});
}

const std::string& restricted_named(const Schema& schema, std::string_view name) {
  const Attribute& attribute = schema.attributes()[schema.index_of(trim(name))];
  if (!attribute.restricted)
    refuse_attribute(attribute.name, attribute.name + " is not restricted, so it needs no grant");
  return attribute.name;
}

Policy Policy::restricted(const Schema& schema, std::span<const std::string> grants) const {
  std::vector<bool> granted(schema.attributes().size());
  for (const std::string& grant : grants) granted[schema.index_of(restricted_named(schema, grant))] = true;

  Tree longer = *tree;
  Term whole{Term::Kind::all, {}, {longer.size() - 1}};
  std::vector<std::string> withheld;
  for (std::size_t i = 0; i < granted.size(); ++i) {
    if (!schema.attributes()[i].restricted || granted[i]) continue;
    withheld.push_back(schema.attributes()[i].name);
    longer.emplace_back().comparison = {i, {{1, 1}}, spelling_of(withheld.back()), {}, {}};
    longer.push_back({Term::Kind::negation, {}, {longer.size() - 1}});
    whole.operands.push_back(longer.size() - 1);
  }
  if (withheld.empty()) return *this;
  longer.push_back(std::move(whole));
  return policy_of(schema, std::move(longer), withheld);
}

}  // namespace latcrypt::policy
