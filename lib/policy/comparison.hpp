#pragma once

#include "policy/lexer.hpp"
#include "policy/syntax.hpp"

namespace latcrypt::policy {

/// Reads the rest of the comparison that starts with `name`, which the lexer has just passed. `negated` says
/// that it stands under a `not`.
Comparison parse_comparison(const Schema& schema, const Token& name, bool negated, Lexer& lexer);

}  // namespace latcrypt::policy
