#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace latcrypt::cli {

/// "a, b, c".
std::string join(const std::vector<std::string>& words, std::string_view separator = ", ");

/// The parts between separators. Those at the start and the end of the text make no empty parts.
std::vector<std::string> split(std::string_view text, char separator);

/// Each line that is not empty, behind two spaces.
std::string indented(std::string_view text);

/// Names, and what each means.
using Columns = std::vector<std::pair<std::string, std::string_view>>;
/// As indented lines, for the help.
std::string two_columns(const Columns& rows);

}  // namespace latcrypt::cli
