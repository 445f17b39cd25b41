#include "rows/reader.hpp"

#include <algorithm>
#include <array>

#include "policy/number_cell.hpp"
#include "policy/text.hpp"
#include "rows/sparse.hpp"

namespace latcrypt::rows {
namespace {

constexpr char kBlanks = ' ';
constexpr std::size_t kMaxHeadingLines = 16;
// Of lone numbers, which may be one column of CSV or labels with no features.
constexpr std::size_t kMaxUndecidedBytes = std::size_t{64} << 10U;

bool is_number(std::string_view text) { return Numeral::parse(text).has_value(); }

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
  constexpr std::array<std::string_view, 14> kGaps{"",    "none", "+inf", "infinity", "-",    "nan",  "-nan",
                                                   "inf", "-inf", "na",   "n/a",      "#n/a", "null", "?"};
  return std::ranges::find(kGaps, policy::ascii_lower(cell)) != kGaps.end();
}

// Bad data is data too, and never a heading to pass over.
bool is_data(const std::vector<std::string>& cells) {
  return std::ranges::any_of(cells, looks_like_number) || std::ranges::all_of(cells, is_gap);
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

Uint128 square(std::int64_t value) { return static_cast<Uint128>(value) * static_cast<Uint128>(value); }

}  // namespace

Reader::Reader(Source& source, Grid grid, const Columns& columns, std::optional<Syntax> syntax, bool header)
    : lines_(source),
      grid_(std::move(grid)),
      columns_(columns),
      scale_(policy::number_scale(grid_.max().times(-1), grid_.max().text(), grid_.step().text())),
      syntax_(syntax ? *syntax : (header ? Syntax::csv : detect())) {
  if (syntax_ == Syntax::csv) {
    find_table(header);
  } else if (header) {
    policy::refuse("LIBSVM rows have no header");
  }
}

bool Reader::next_line() {
  if (ahead_.empty()) return lines_.next_text(line_);
  line_ = std::move(ahead_.front());
  ahead_.pop_front();
  return true;
}

Syntax Reader::detect() {
  bool lone_numbers = false;
  for (std::size_t bytes = 0; bytes < kMaxUndecidedBytes && lines_.next_text(line_);
       bytes += line_.text.size()) {
    const std::vector<std::string_view> words = words_of(ahead_.emplace_back(line_).text);
    if (words.empty()) continue;
    if (has_features(words)) return Syntax::libsvm;
    if (words.size() > 1 || !is_number(words.front())) return Syntax::csv;
    lone_numbers = true;
  }
  // Only a model's rows are likely to be all labels.
  return lone_numbers && columns_.open && columns_.length > 1 ? Syntax::libsvm : Syntax::csv;
}

// The first line with a number gives the separator and the width. Above it, titles have another width, and
// the first line of this width is the header. Every line after that is a row, however bad, so that none is
// lost in silence.
void Reader::find_table(bool header) {
  std::vector<table::Row> headings;
  std::size_t width = 0;
  while (headings.size() <= kMaxHeadingLines && next_line()) {
    separator_ = separator_in(line_.text);
    const std::vector<std::string> found = cells();
    if (found.empty()) continue;
    width = found.size();
    if (is_data(found)) return start_table(headings, width, header);
    headings.push_back(line_);
  }
  if (headings.size() > 1 || (headings.size() == 1 && width < columns_.length)) {
    policy::refuse("there is no row of numbers near its start; CSV or LIBSVM rows are wanted");
  }
}

void Reader::start_table(const std::vector<table::Row>& headings, std::size_t width, bool header) {
  ahead_.push_front(line_);
  const auto first = std::ranges::find_if(
      headings, [&](const table::Row& heading) { return spans_table(heading.text, separator_, width); });
  ahead_.insert(ahead_.begin(), first, headings.end());
  line_ = ahead_.front();
  if (header || !is_data(cells())) ahead_.pop_front();
}

std::vector<std::string> Reader::cells() const {
  if (separator_ == kBlanks) {
    const std::vector<std::string_view> words = words_of(line_.text);
    return {words.begin(), words.end()};
  }
  auto found = table::split(line_.text, separator_);
  if (!found)
    policy::refuse("line " + std::to_string(line_.line) +
                   ": a quote is out of place, or the row is too wide");
  // Spreadsheets pad rows with empty cells.
  while (!found->empty() && found->back().empty()) found->pop_back();
  return std::move(*found);
}

bool Reader::next(Row& row) {
  row.entries.assign(columns_.length, 0);
  row.norm = 0;
  while (next_line()) {
    if (syntax_ == Syntax::csv ? read_dense(row) : read_sparse(row)) return true;
  }
  return false;
}

bool Reader::read_dense(Row& row) {
  const std::vector<std::string> found = cells();
  if (found.empty()) return false;
  ++rows_;
  if (width_ == 0) width_ = columns_.open ? std::max(found.size(), columns_.length) : columns_.length;
  if (found.size() != width_) {
    refuse("column " + std::to_string(std::min(found.size(), width_) + 1),
           "the row has length " + std::to_string(found.size()) + ", not " + std::to_string(width_) +
               (is_number(line_.text) ? "; if it is a label with no features, add --format libsvm" : ""));
  }
  for (std::size_t i = 0; i < found.size(); ++i) {
    try {
      const std::int64_t value = steps_in(found[i]);
      if (i < columns_.length) row.entries[i] = value;
      row.norm += square(value);
    } catch (const Error& error) {
      refuse("column " + std::to_string(i + 1), error.what());
    }
  }
  return true;
}

// Only among semicolons can a plain number have another meaning.
std::int64_t Reader::steps_in(const std::string& cell) const {
  if (separator_ != ';' && is_number(cell)) return grid_.steps(cell);
  return grid_.steps(policy::plain_number(cell, separator_, *scale_));
}

bool Reader::read_sparse(Row& row) {
  const std::vector<std::string_view> words = words_of(line_.text);
  if (words.empty()) return false;
  ++rows_;
  const bool labelled = is_number(words.front());
  std::optional<std::size_t> index;
  try {
    for (const Feature& feature : features_of(std::span(words).subspan(labelled ? 1 : 0))) {
      index = feature.index;
      const std::int64_t value = grid_.steps(feature.value);
      if (const std::size_t i = feature.index - columns_.first_index; i < columns_.length) {
        row.entries[i] = value;
      } else if (!columns_.open) {
        policy::refuse("indices run from " + std::to_string(columns_.first_index) + " to " +
                       std::to_string(columns_.first_index + columns_.length - 1));
      }
      row.norm += square(value);
    }
  } catch (const Error& error) {
    refuse(index ? "column " + std::to_string(*index) : "", error.what());
  }
  return true;
}

void Reader::refuse(const std::string& column, const std::string& cause) const {
  std::string place = "row " + std::to_string(rows_);
  if (line_.line != rows_) place += " (line " + std::to_string(line_.line) + ")";
  if (!column.empty()) place += ", " + column;
  policy::refuse(place + ": " + cause);
}

}  // namespace latcrypt::rows
