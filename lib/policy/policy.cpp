#include "policy/policy.hpp"

#include <algorithm>
#include <utility>

#include "policy/advice.hpp"
#include "policy/syntax.hpp"
#include "policy/text.hpp"

namespace latcrypt::policy {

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
  const Tree tree = parse(schema, text);
  std::vector<Branch> branches = policy::compile(schema, tree);
  std::vector<std::string> notes = constant_comparisons(schema, tree);
  if (branches.empty()) {
    refuse("the policy can never hold: " +
           (notes.empty() ? "its parts contradict each other" : notes.front()));
  }
  for (std::string& note : attribute_notes(schema, tree)) notes.push_back(std::move(note));
  std::vector<std::string> warnings;
  for (const Term& term : tree) {
    if (term.comparison.warning) warnings.push_back(*term.comparison.warning);
  }
  return {sole_diagram(branches), std::move(branches), print(tree), std::move(notes), std::move(warnings)};
}

}  // namespace latcrypt::policy
