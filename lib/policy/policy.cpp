#include "policy/policy.hpp"

#include <utility>

#include "policy/advice.hpp"
#include "policy/syntax.hpp"
#include "policy/text.hpp"

namespace latcrypt::policy {

Policy Policy::compile(const Schema& schema, std::string_view text) {
  const Tree tree = parse(schema, text);
  Diagram diagram = policy::compile(schema, tree);
  std::vector<std::string> notes = constant_comparisons(schema, tree);
  if (diagram.root == kReject) {
    refuse("the policy can never hold: " +
           (notes.empty() ? "its parts contradict each other" : notes.front()));
  }
  for (std::string& note : attribute_notes(schema, tree)) notes.push_back(std::move(note));
  std::vector<std::string> warnings;
  for (const Term& term : tree) {
    if (term.comparison.warning) warnings.push_back(*term.comparison.warning);
  }
  return {std::move(diagram), print(tree), std::move(notes), std::move(warnings)};
}

}  // namespace latcrypt::policy
