#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace latcrypt::cli {

/// "a, b, c".
std::string join(const std::vector<std::string>& words, std::string_view separator = ", ");

/// Indented lines of a name and what it means, for the help.
std::string two_columns(const std::vector<std::pair<std::string_view, std::string_view>>& rows);

}  // namespace latcrypt::cli
