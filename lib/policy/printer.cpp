#include "policy/syntax.hpp"

namespace latcrypt::policy {
namespace {

struct Visit {
  const Term* term = nullptr;
  bool parenthesised = false;
  std::size_t printed = 0;
};

std::string opening(const Term& term) {
  if (term.kind == Term::Kind::negation) return "not ";
  if (term.kind == Term::Kind::at_least) return std::to_string(term.count) + " of (";
  return term.comparison.text;
}

std::string_view separator(const Term& term) {
  if (term.kind == Term::Kind::all) return " and ";
  return term.kind == Term::Kind::any ? " or " : ", ";
}

/// Only a bare name and `K of (...)` read the same whatever stands beside them.
bool needs_parentheses(const Term& operand, const Term& parent) {
  if (parent.kind == Term::Kind::at_least || operand.kind == Term::Kind::at_least) return false;
  return operand.kind != Term::Kind::comparison || operand.comparison.text.find(' ') != std::string::npos;
}

}  // namespace

std::string print(const Tree& tree) {
  std::string out = opening(tree.back());
  std::vector<Visit> stack{{&tree.back()}};
  while (!stack.empty()) {
    Visit& visit = stack.back();
    const Term& term = *visit.term;
    if (visit.printed == term.operands.size()) {
      if (term.kind == Term::Kind::at_least || visit.parenthesised) out += ')';
      stack.pop_back();
      continue;
    }
    if (visit.printed > 0) out += separator(term);
    const Term& operand = tree[term.operands[visit.printed++]];
    const bool parenthesised = needs_parentheses(operand, term);
    if (parenthesised) out += '(';
    out += opening(operand);
    stack.push_back({&operand, parenthesised});
  }
  return out;
}

}  // namespace latcrypt::policy
