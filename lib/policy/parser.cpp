#include <optional>
#include <utility>

#include <fmt/core.h>
#include "policy/comparison.hpp"
#include "policy/lexer.hpp"
#include "policy/syntax.hpp"
#include "policy/text.hpp"

namespace latcrypt::policy {
namespace {

/// A group holds what has been read of the whole policy, or inside one open parenthesis.
struct Group {
  /// This is the K, if the parenthesis is that of `K of (`.
  std::optional<Token> count;
  /// These terms are joined by commas, by `or`, and by `and`.
  std::vector<std::size_t> choices;
  std::vector<std::size_t> alternatives;
  std::vector<std::size_t> factors;
  /// So many `not` await the next operand.
  std::size_t nots = 0;
  /// The whole group stands under a `not`.
  bool under_not = false;

  [[nodiscard]] bool negates_operand() const { return under_not || nots > 0; }
};

/// Keeps its own stack of groups, so that nesting takes none of the thread's.
class Parser {
 public:
  Parser(const Schema& schema, std::string_view source) : schema_(&schema), lexer_(source), groups_(1) {}

  Tree parse() {
    if (lexer_.peek().kind == Token::Kind::end) refuse_at(lexer_.source(), 0, "the policy is empty");
    do {
      add_factor(next_comparison());
      while (groups_.size() > 1 && lexer_.accept(")")) add_factor(close_group());
    } while (accept_connective());

    if (groups_.size() > 1)
      lexer_.expected(groups_.back().count ? "'and', 'or', ',' or ')'" : "'and', 'or' or ')'");
    if (lexer_.peek().kind != Token::Kind::end) lexer_.expected("'and', 'or' or the end of the policy");
    end_choice();
    return std::move(tree_);
  }

 private:
  /// Passes every `not` and opening parenthesis before it.
  std::size_t next_comparison() {
    while (true) {
      if (lexer_.accept("not")) {
        ++groups_.back().nots;
      } else if (lexer_.at("(")) {
        open_group(std::nullopt);
      } else if (Token word = lexer_.word("an attribute"); lexer_.accept("of")) {
        open_group(std::move(word));
      } else {
        tree_.emplace_back().comparison =
            parse_comparison(*schema_, word, groups_.back().negates_operand(), lexer_);
        return tree_.size() - 1;
      }
    }
  }

  bool accept_connective() {
    if (lexer_.accept("or")) {
      end_alternative();
    } else if (groups_.back().count && lexer_.accept(",")) {
      end_choice();
    } else {
      return lexer_.accept("and");
    }
    return true;
  }

  void open_group(std::optional<Token> count) {
    if (groups_.size() > kMaxNesting) {
      refuse_at(lexer_.source(), lexer_.peek().offset,
                fmt::format("parentheses are nested over the limit of {} levels", kMaxNesting));
    }
    lexer_.expect("(");
    const bool under_not = groups_.back().negates_operand();
    groups_.emplace_back().count = std::move(count);
    groups_.back().under_not = under_not;
  }

  std::size_t close_group() {
    end_choice();
    Group group = std::move(groups_.back());
    groups_.pop_back();
    if (!group.count) return group.choices.front();

    const std::string& digits = group.count->text;
    const bool numeric = digits.find_first_not_of(kDigits) == std::string::npos && digits.size() < 10;
    const auto count = static_cast<std::size_t>(numeric ? small_number(digits) : 0);
    if (count == 0 || count > group.choices.size()) {
      refuse_at(lexer_.source(), group.count->offset,
                "the count before 'of' must be from 1 to " + std::to_string(group.choices.size()) +
                    ", the length of its list, not " + shown(digits));
    }
    return add(Term::Kind::at_least, std::move(group.choices), count);
  }

  void add_factor(std::size_t term) {
    Group& group = groups_.back();
    group.factors.push_back(std::exchange(group.nots, 0) % 2 == 1 ? add(Term::Kind::negation, {term}) : term);
  }

  void end_alternative() {
    Group& group = groups_.back();
    group.alternatives.push_back(joined(Term::Kind::all, std::exchange(group.factors, {})));
  }

  void end_choice() {
    end_alternative();
    Group& group = groups_.back();
    group.choices.push_back(joined(Term::Kind::any, std::exchange(group.alternatives, {})));
  }

  std::size_t joined(Term::Kind kind, std::vector<std::size_t> operands) {
    return operands.size() == 1 ? operands.front() : add(kind, std::move(operands));
  }

  std::size_t add(Term::Kind kind, std::vector<std::size_t> operands, std::size_t count = 0) {
    tree_.push_back({kind, {}, std::move(operands), count});
    return tree_.size() - 1;
  }

  const Schema* schema_;
  Lexer lexer_;
  std::vector<Group> groups_;
  Tree tree_;
};

}  // namespace

Tree parse(const Schema& schema, std::string_view text) {
  return Parser(schema, document(text, kMaxPolicyBytes, "policy")).parse();
}

}  // namespace latcrypt::policy
