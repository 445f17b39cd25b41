#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace latcrypt::cli {

/// Joins the words as in "a, b, c".
std::string join(const std::vector<std::string>& words, std::string_view separator = ", ");

/// Returns the parts between separators. Separators at the start and the end of the text make no empty parts.
std::vector<std::string> split(std::string_view text, char separator);

/// Puts two spaces before each line that is not empty.
std::string indented(std::string_view text);

/// Each row has a name and its meaning.
using Columns = std::vector<std::pair<std::string, std::string_view>>;
/// Lays the rows out as indented lines, for the help.
std::string two_columns(const Columns& rows);

}  // namespace latcrypt::cli
