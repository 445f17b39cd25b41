#include "text.hpp"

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

std::string two_columns(const std::vector<std::pair<std::string_view, std::string_view>>& rows) {
  std::size_t width = 0;
  for (const auto& row : rows) width = std::max(width, row.first.size());
  std::string text;
  for (const auto& [name, meaning] : rows) {
    text.append("  ").append(name).append(width - name.size() + 2, ' ').append(meaning).append("\n");
  }
  return text;
}

}  // namespace latcrypt::cli
