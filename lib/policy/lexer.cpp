#include "policy/lexer.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "policy/text.hpp"

namespace latcrypt::policy {
namespace {

constexpr std::array<std::string_view, 9> kKeywords{"and", "or",      "not",   "of", "has",
                                                    "in",  "between", "today", "now"};
constexpr std::string_view kPunctuation = "(),=!<>\"";
constexpr std::string_view kOperatorCharacters = "=!<>";

/// Each pair has what other languages write, and what this one does.
constexpr std::array<std::pair<std::string_view, std::string_view>, 9> kHabits{{{"&&", "and"},
                                                                                {"&", "and"},
                                                                                {"||", "or"},
                                                                                {"|", "or"},
                                                                                {"!", "not"},
                                                                                {"==", "="},
                                                                                {"<>", "!="},
                                                                                {"=>", ">="},
                                                                                {"=<", "<="}}};

/// These pairs do the same for what word processors put into a word.
constexpr std::array<std::pair<std::string_view, std::string_view>, 5> kSigns{
    {{"\u2264", "<="}, {"\u2265", ">="}, {"\u2260", "!="}, {"\u2212", "-"}, {"\u2013", "-"}}};

/// `written` starts with the token, and keeps any quotes.
std::string hint_on(const Token& token, std::string_view written) {
  if (written.starts_with('#') || written.starts_with("//")) return "a policy has no comments";
  if (written.starts_with('\'') || starts_with_curly_quote(written))
    return "only straight double quotes (\") quote";
  for (const auto& [theirs, ours] : kHabits) {
    if (token.text == theirs) return "write " + shown(ours);
  }
  for (const auto& [theirs, ours] : kSigns) {
    if (token.text.find(theirs) != std::string::npos) return "write " + shown(ours) + " for " + shown(theirs);
  }
  return "";
}

bool is_keyword(std::string_view word) {
  return std::ranges::find(kKeywords, ascii_lower(std::string(word))) != kKeywords.end();
}

std::size_t bare_size(std::string_view text) {
  std::size_t size = 0;
  while (size < text.size() && kPunctuation.find(text[size]) == std::string_view::npos &&
         blank_size(text.substr(size)) == 0) {
    ++size;
  }
  return size;
}

}  // namespace

Lexer::Lexer(std::string_view source) : source_(source), rest_(source) { advance(); }

bool Lexer::at(std::string_view symbol) const {
  return next_.kind == Token::Kind::symbol && next_.text == symbol;
}

bool Lexer::accept(std::string_view symbol) {
  if (!at(symbol)) return false;
  advance();
  return true;
}

bool Lexer::accept_word(std::string_view word) {
  if (next_.kind != Token::Kind::word || ascii_lower(next_.text) != word) return false;
  advance();
  return true;
}

void Lexer::expect(std::string_view symbol) {
  if (!accept(symbol)) expected(shown(symbol));
}

Token Lexer::word(const std::string& wanted) {
  if (at("today") || at("now")) {
    refuse_at(source_, next_.offset,
              shown(next_.text) +
                  " is reserved; write the date out, or put a name of that spelling in double quotes");
  }
  if (next_.kind == Token::Kind::symbol && is_keyword(next_.text)) {
    const std::string_view written = source_.substr(next_.offset, next_.text.size());
    refuse_at(source_, next_.offset,
              "expected " + wanted + ", found the keyword " + shown(written) + "; as a name, write " +
                  in_quotes(written));
  }
  if (next_.kind != Token::Kind::word) expected(wanted);
  Token token = next_;
  advance();
  return token;
}

void Lexer::expected(const std::string& wanted) const {
  const std::string found = next_.kind == Token::Kind::end ? "the end of the policy" : shown(next_.text);
  refuse_token(next_, Error(Cause::request, "expected " + wanted + ", found " + found));
}

void Lexer::refuse_token(const Token& token, const Error& error) const {
  const std::string hint = hint_on(token, source_.substr(token.offset));
  if (hint.empty()) refuse_at(source_, token.offset, error);
  const std::string message = error.what();
  refuse_at(source_, token.offset,
            DetailedError(error).saying(message.substr(0, message.find("; did you mean")) + "; " + hint));
}

void Lexer::advance() {
  const std::size_t last_end = source_.size() - rest_.size();
  while (const std::size_t size = blank_size(rest_)) rest_.remove_prefix(size);
  next_.offset = source_.size() - rest_.size();

  if (rest_.empty()) {
    next_ = {Token::Kind::end, "", last_end};
  } else if (take_prefix(rest_, "\"")) {
    next_.kind = Token::Kind::word;
    next_.text = take_quoted();
  } else {
    const bool punctuation = bare_size(rest_) == 0;
    next_.text = take_bare();
    next_.kind = punctuation || is_keyword(next_.text) ? Token::Kind::symbol : Token::Kind::word;
    if (next_.kind == Token::Kind::symbol) next_.text = ascii_lower(next_.text);
  }
}

std::string Lexer::take_quoted() {
  std::string text;
  while (!take_prefix(rest_, "\"")) {
    if (rest_.starts_with("\\\"") || rest_.starts_with("\\\\")) rest_.remove_prefix(1);
    if (rest_.empty() || rest_.front() == '\n')
      refuse_at(source_, next_.offset, "this quote is never closed");
    text += rest_.front();
    rest_.remove_prefix(1);
  }
  return text;
}

std::string Lexer::take_bare() {
  const std::string_view operation = take_run(rest_, kOperatorCharacters);
  if (!operation.empty()) return std::string(operation);
  const std::string_view text = rest_.substr(0, std::max<std::size_t>(bare_size(rest_), 1));
  rest_.remove_prefix(text.size());
  return std::string(text);
}

std::string spelling_of(std::string_view word) {
  return bare_size(word) < word.size() || is_keyword(word) ? in_quotes(word) : std::string(word);
}

}  // namespace latcrypt::policy
