#pragma once

#include "policy/lexer.hpp"
#include "policy/syntax.hpp"

namespace latcrypt::policy {

/// Reads the rest of the comparison that starts with `name`, which the lexer has just passed.
Comparison parse_comparison(const Schema& schema, const Token& name, Lexer& lexer);

}  // namespace latcrypt::policy
