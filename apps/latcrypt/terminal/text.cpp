#include "terminal/text.hpp"

#include <algorithm>

namespace latcrypt::cli {

std::string join(const std::vector<std::string>& words, std::string_view separator) {
  std::string text;
  for (const std::string& word : words) {
    if (&word != words.data()) text += separator;
    text += word;
  }
  return text;
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  const std::size_t stop = text.find_last_not_of(separator) + 1;
  for (std::size_t start = text.find_first_not_of(separator); start < stop;) {
    const std::size_t end = std::min(text.find(separator, start), stop);
    parts.emplace_back(text.substr(start, end - start));
    start = end + 1;
  }
  return parts;
}

std::string indented(std::string_view text) {
  std::string result;
  for (const std::string& line : split(text, '\n')) result += (line.empty() ? "" : "  " + line) + "\n";
  return result;
}

std::string two_columns(const Columns& rows) {
  std::size_t width = 0;
  for (const auto& row : rows) width = std::max(width, row.first.size());
  std::string text;
  for (const auto& [name, meaning] : rows) {
    text.append("  ").append(name).append(width - name.size() + 2, ' ').append(meaning).append("\n");
  }
  return text;
}

}  // namespace latcrypt::cli
