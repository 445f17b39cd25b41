#include "rows/heading.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "policy/number_cell.hpp"
#include "policy/text.hpp"
#include "rows/decimal.hpp"
#include "rows/sparse.hpp"

namespace latcrypt::rows {
namespace {

using Rows = std::vector<table::Row>;

constexpr char kBlanks = ' ';
constexpr std::size_t kMaxUndecidedBytes = std::size_t{64} << 10U;

bool has_features(const std::vector<std::string_view>& words) {
  const auto is_feature = [](std::string_view word) {
    const std::optional<Feature> feature = feature_of(word);
    return feature && feature->value.find_first_of(",;:") == std::string_view::npos;
  };
  return is_feature(words.front()) || (words.size() > 1 && is_number(words.front()) && is_feature(words[1]));
}

// In any country's spelling.
bool looks_like_number(std::string cell) {
  if (cell.starts_with("\u2212")) return true;
  std::erase_if(cell, [](char c) { return c == ',' || c == '.' || c == '(' || c == ')'; });
  return is_number(cell);
}

bool is_gap(const std::string& cell) {
  constexpr std::array<std::string_view, 20> kGaps{
      "",    "none", "+inf", "infinity", "-",       "nan",     "-nan",  "inf",    "-inf",  "na",
      "n/a", "#n/a", "null", "?",        "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"};
  return std::ranges::find(kGaps, policy::ascii_lower(cell)) != kGaps.end();
}

// Bad data is data too, and never a heading to pass over.
bool is_data(const std::vector<std::string>& cells) {
  // 65- is a number, but also the name of a column among 0-17 and 18-64.
  const auto is_value = [](const std::string& cell) {
    return is_gap(cell) || policy::spells_number(policy::trim(cell));
  };
  return std::ranges::any_of(cells, looks_like_number) || std::ranges::all_of(cells, is_value);
}

char separator_in(std::string_view text) {
  text = policy::trim(text);
  for (const char separator : table::kSeparators) {
    const auto cells = table::split(text, separator);
    if (cells && cells->size() > 1) return separator;
  }
  const std::vector<std::string_view> words = words_of(text);
  return words.size() > 1 && std::ranges::all_of(words, is_number) ? kBlanks : ',';
}

// A header may leave its last columns unnamed, where a title has one cell and padding.
bool spans_table(std::string_view text, char separator, std::size_t width) {
  if (separator == kBlanks) return words_of(text).size() == width;
  const auto cells = table::split(text, separator);
  if (!cells || cells->size() < width) return false;
  const auto named = std::ranges::count_if(*cells, [](const std::string& cell) { return !cell.empty(); });
  return width == 1 ? named == 1 : named > 1;
}

/// Takes the lines up to the first that has a number, and returns its separator.
std::optional<char> take_start(table::CsvReader& lines, Rows& seen, char (*separator_of)(std::string_view)) {
  for (table::Row line; seen.size() <= table::kMaxTitleRows + 1 && lines.next_text(line);) {
    const char separator = separator_of(line.text);
    const std::vector<std::string> cells = cells_of(line, separator);
    if (cells.empty()) continue;
    seen.push_back(line);
    if (is_data(cells)) return separator;
  }
  return std::nullopt;
}

// The first line with a number gives the width. Above it, titles have another width, and the first line of
// this width is the header. Every line after that is a row, however bad, so that none is lost in silence.
Rows::const_iterator first_of_table(const Rows& seen, char separator) {
  const std::size_t width = cells_of(seen.back(), separator).size();
  return std::find_if(seen.begin(), seen.end() - 1,
                      [&](const table::Row& above) { return spans_table(above.text, separator, width); });
}

bool has_bar(std::string_view text) { return text.find(table::kBar) != std::string_view::npos; }

// In ana|1,5 the comma may be a decimal mark, or end a label. The line above tells, or a bar where a number
// must be.
bool splits_at_decimal_commas(const Rows& seen, bool header, std::size_t label) {
  const table::Row& line = seen.back();
  if (!has_bar(line.text) || first_of_table(seen, ',') != seen.end() - 1) return false;
  const auto bars = [](const table::Row& row) { return std::ranges::count(row.text, table::kBar); };
  if (seen.size() > 1 && bars(seen[seen.size() - 2]) == bars(line)) return true;
  std::vector<std::string> cells = cells_of(line, ',');
  if (label != 0 && label <= cells.size()) cells[label - 1].clear();
  return !header && std::ranges::any_of(cells, has_bar);
}

}  // namespace

Syntax find_syntax(table::CsvReader& lines, Syntax if_lone) {
  Rows seen;
  std::optional<Syntax> syntax;
  bool lone_numbers = false;
  table::Row line;
  for (std::size_t bytes = 0; !syntax && bytes < kMaxUndecidedBytes && lines.next_text(line);
       bytes += line.text.size()) {
    const std::vector<std::string_view> words = words_of(seen.emplace_back(line).text);
    if (words.empty()) continue;
    if (has_features(words)) {
      syntax = Syntax::libsvm;
    } else if (words.size() > 1 || !is_number(words.front())) {
      syntax = Syntax::csv;
    }
    lone_numbers = true;
  }
  lines.put_back(seen);
  return syntax.value_or(lone_numbers ? if_lone : Syntax::csv);
}

Heading take_heading(table::CsvReader& lines, std::size_t length, bool header, std::size_t label) {
  Rows seen;
  std::optional<char> separator = take_start(lines, seen, separator_in);
  if (seen.empty()) return {};
  if (!separator && seen.size() == 1 && cells_of(seen[0], separator_in(seen[0].text)).size() >= length)
    return {};

  if (separator ? separator == ',' && splits_at_decimal_commas(seen, header, label)
                : has_bar(seen.back().text)) {
    lines.put_back(std::exchange(seen, {}));
    separator = take_start(lines, seen, [](std::string_view) { return table::kBar; });
  }
  if (!separator) policy::refuse("there is no row of numbers near its start; CSV or LIBSVM rows are wanted");

  const auto first = first_of_table(seen, *separator);
  std::vector<std::string> names = cells_of(*first, *separator);
  const bool named = header || !is_data(names);
  if (!named) names.clear();
  lines.put_back({first + (named ? 1 : 0), seen.cend()});
  return {*separator, std::move(names)};
}

std::vector<std::string> cells_of(const table::Row& line, char separator) {
  if (separator == kBlanks) {
    const std::vector<std::string_view> words = words_of(line.text);
    return {words.begin(), words.end()};
  }
  std::vector<std::string> cells = table::fields_of(line, separator);
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

}  // namespace latcrypt::rows
