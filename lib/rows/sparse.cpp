#include "rows/sparse.hpp"

#include <algorithm>
#include <charconv>
#include <string>

#include "policy/text.hpp"

namespace latcrypt::rows {

std::vector<std::string_view> words_of(std::string_view line) {
  const auto is_blank = [](char c) { return c == ' ' || c == '\t'; };
  line = line.substr(0, line.find('#'));
  std::vector<std::string_view> words;
  for (const char* end = line.begin();;) {
    const char* start = std::find_if_not(end, line.end(), is_blank);
    if (start == line.end()) return words;
    end = std::find_if(start, line.end(), is_blank);
    words.emplace_back(start, end);
  }
}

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
      policy::refuse((secret ? "entry " + std::to_string(features.size() + 1) : policy::shown(word)) +
                     " is not a feature such as 3:0.5");
    }
    if (!features.empty() && feature->index <= features.back().index) {
      policy::refuse("index " + std::to_string(feature->index) + " follows " +
                     std::to_string(features.back().index) + ", but indices must rise");
    }
    features.push_back(*feature);
  }
  return features;
}

}  // namespace latcrypt::rows
