#include "rows/sparse.hpp"

#include <algorithm>
#include <charconv>
#include <string>

#include <fmt/core.h>
#include "base/text.hpp"
#include "table/number_cell.hpp"

namespace latcrypt::rows {

namespace {

constexpr std::size_t kMaxUndecidedBytes = std::size_t{64} << 10U;

bool has_features(const std::vector<std::string_view>& words) {
  const auto is_feature = [](std::string_view word) {
    const std::optional<Feature> feature = feature_of(word);
    return is_query_id(word) || (feature && feature->value.find_first_of(",;:") == std::string_view::npos);
  };
  return is_feature(words.front()) ||
         (words.size() > 1 && table::is_number(words.front()) && is_feature(words[1]));
}

}  // namespace

Syntax find_syntax(table::CsvReader& lines, Syntax if_lone) {
  std::vector<table::Row> seen;
  std::optional<Syntax> syntax;
  bool lone_numbers = false;
  table::Row line;
  for (std::size_t bytes = 0; !syntax && bytes < kMaxUndecidedBytes && lines.next_text(line);
       bytes += line.text.size()) {
    const std::vector<std::string_view> words = table::words_of(seen.emplace_back(line).text);
    if (words.empty()) continue;
    if (has_features(words)) {
      syntax = Syntax::libsvm;
    } else if (words.size() > 1 || !table::is_number(words.front())) {
      syntax = Syntax::csv;
    }
    lone_numbers = true;
  }
  lines.put_back(seen);
  return syntax.value_or(lone_numbers ? if_lone : Syntax::csv);
}

bool is_query_id(std::string_view word) { return take_prefix(word, "qid:") && table::is_number(word); }

std::optional<Feature> feature_of(std::string_view word) {
  int index = -1;
  const char* colon = std::from_chars(word.begin(), word.end(), index).ptr;
  if (index < 0 || colon == word.end() || *colon != ':') return std::nullopt;
  return Feature{static_cast<std::size_t>(index), {colon + 1, word.end()}};
}

std::vector<Feature> features_of(std::span<const std::string_view> words, bool secret) {
  std::vector<Feature> features;
  features.reserve(words.size());
  for (const std::string_view word : words) {
    const std::optional<Feature> feature = feature_of(word);
    if (!feature) {
      refuse((secret ? fmt::format("entry {}", features.size() + 1) : shown(word)) +
             " is not a feature such as 3:0.5");
    }
    if (!features.empty() && feature->index <= features.back().index) {
      refuse(
          fmt::format("index {} follows {}, but indices must rise", feature->index, features.back().index));
    }
    features.push_back(*feature);
  }
  return features;
}

}  // namespace latcrypt::rows
