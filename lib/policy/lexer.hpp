#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "latcrypt/error.hpp"

namespace latcrypt::policy {

struct Token {
  /// A symbol is a keyword, in lower case, or punctuation. A word is a name or a value, without its quotes.
  enum class Kind : std::uint8_t { end, symbol, word };

  Kind kind = Kind::end;
  std::string text;
  std::size_t offset = 0;
};

/// Reads a policy's tokens, one at a time. Errors are Cause::request, with the line and column.
class Lexer {
 public:
  explicit Lexer(std::string_view source);

  [[nodiscard]] std::string_view source() const { return source_; }
  [[nodiscard]] const Token& peek() const { return next_; }
  [[nodiscard]] bool at(std::string_view symbol) const;

  /// Passes `symbol` if it is next.
  bool accept(std::string_view symbol);
  /// Passes a word that is a keyword only here, and elsewhere may be a name.
  bool accept_word(std::string_view word);
  void expect(std::string_view symbol);
  /// `wanted` says in an error what the word is for.
  Token word(const std::string& wanted);
  /// Returns the result of `action`, which reads that word. If it fails, its message gains the place, and any
  /// hint.
  template <class Action>
  auto reading(const Token& word, const Action& action) const {
    try {
      return action();
    } catch (const Error& error) {
      refuse_token(word, error);
    }
  }
  /// Refuses the next token.
  [[noreturn]] void expected(const std::string& wanted) const;

 private:
  [[noreturn]] void refuse_token(const Token& token, const Error& error) const;
  void advance();
  std::string take_quoted();
  std::string take_bare();

  std::string_view source_;
  std::string_view rest_;
  Token next_;
};

/// Spells a name or value as a policy writes it: in quotes only where it needs them.
std::string spelling_of(std::string_view word);

}  // namespace latcrypt::policy
