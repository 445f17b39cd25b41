#include "table/shape.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>
#include <tuple>
#include <utility>

#include "base/text.hpp"
#include "table/number_cell.hpp"

namespace latcrypt::table {
namespace {

using Rows = std::vector<Row>;

bool has_bar(std::string_view text) { return text.find(kBar) != std::string_view::npos; }

std::vector<std::string> cells_of(const Row& line, char separator) {
  return without_padding(fields_of(line, separator));
}

/// A search that has failed may have run into a limit. This refuses a row that is too wide, and returns the
/// end of a message if the search stopped after `most` lines.
// A log may start with a banner, and would then be refused for what it lacks as CSV.
void refuse_json_below_text(const Rows& seen) {
  const auto is_object = [](const Row& row) {
    return row.text.starts_with("{\"") && row.text.ends_with('}') && row.text.find('\t') == std::string::npos;
  };
  const auto object = std::ranges::find_if(seen, is_object);
  if (object == seen.end()) return;
  refuse(fmt::format("line {}: the line is not a JSON object, as line {} is; JSON Lines must start with one",
                     seen.front().line, object->line));
}

std::string passed_limit(const Rows& seen, std::size_t most) {
  for (const Row& row : seen) {
    for (const char separator : std::string(kSeparators) + kBar + kBlanks) check_cell_limit(row, separator);
  }
  return seen.size() < most ? ""
                            : fmt::format("; the limit is {} title rows above the header", kMaxTitleRows);
}

/// A candidate for the header is a line, split at one separator.
struct Candidate {
  Shape shape;
  HeaderMatch match;

  Candidate(const NamedColumns& columns, const Row& line, char separator) : shape{separator, line, {}} {
    shape.header.fields = split(line.text, separator).value_or(std::vector<std::string>());
    match = columns.match(shape.header.fields);
  }

  [[nodiscard]] auto rank() const {
    return std::tuple(match.complete, match.names, shape.header.fields.size());
  }
};

// A row that no separator splits counts as having commas, which leaves `hr;legal` in one cell.
Candidate best_split(const NamedColumns& columns, const Row& line) {
  Candidate best(columns, line, kSeparators.back());
  for (auto separator = kSeparators.rbegin() + 1; separator != kSeparators.rend(); ++separator) {
    Candidate candidate(columns, line, *separator);
    if (candidate.rank() > best.rank()) best = std::move(candidate);
  }
  return best;
}

// "Weather | Seattle" may be a title, even where it names the only attribute. The next line tells.
bool heads_barred_rows(const NamedColumns& columns, CsvReader& reader) {
  Row next;
  if (!reader.next_text(next)) return true;
  reader.put_back({&next, 1});
  return has_bar(next.text) && !best_split(columns, next).match.complete;
}

Shape below_titles(Shape shape, std::span<const Row> titles) {
  std::string passed;
  for (const Row& title : titles) passed += title.bytes();
  shape.header.before.insert(0, passed);
  return shape;
}

// Blanks also stand inside free text, so they separate cells only where every column is a wanted one.
std::optional<Shape> shape_with_blanks(const NamedColumns& columns, CsvReader& reader, const Rows& seen) {
  for (auto line = seen.begin(); line != seen.end(); ++line) {
    const Candidate candidate(columns, *line, kBlanks);
    if (!candidate.match.complete || candidate.match.names != candidate.shape.header.fields.size()) continue;
    reader.put_back({line + 1, seen.end()});
    reader.set_separator(kBlanks);
    return below_titles(candidate.shape, {seen.begin(), line});
  }
  return std::nullopt;
}

// The number may be in any country's spelling.
bool looks_like_number(std::string cell) {
  if (cell.starts_with("\u2212")) return true;
  std::erase_if(cell, [](char c) { return c == ',' || c == '.' || c == '(' || c == ')'; });
  return is_number(cell);
}

bool is_gap(const std::string& cell) {
  constexpr std::array<std::string_view, 20> kGaps{
      "",    "none", "+inf", "infinity", "-",       "nan",     "-nan",  "inf",    "-inf",  "na",
      "n/a", "#n/a", "null", "?",        "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"};
  return std::ranges::find(kGaps, ascii_lower(cell)) != kGaps.end();
}

// Bad data is data too, and never a heading to pass over.
bool is_data(const std::vector<std::string>& cells) {
  // 65- is a number, but also the name of a column among 0-17 and 18-64.
  const auto is_value = [](const std::string& cell) { return is_gap(cell) || spells_number(trim(cell)); };
  return std::ranges::any_of(cells, looks_like_number) || std::ranges::all_of(cells, is_value);
}

char separator_in(std::string_view text) {
  text = trim(text);
  for (const char separator : kSeparators) {
    const auto cells = split(text, separator);
    if (cells && cells->size() > 1) return separator;
  }
  const std::vector<std::string_view> words = words_of(text);
  return words.size() > 1 && std::ranges::all_of(words, is_number) ? kBlanks : ',';
}

// A header may leave its last columns unnamed, where a title has one cell and padding.
bool spans_table(std::string_view text, char separator, std::size_t width) {
  if (separator == kBlanks) return words_of(text).size() == width;
  const auto cells = split(text, separator);
  if (!cells || cells->size() < width) return false;
  const auto named = std::ranges::count_if(*cells, [](const std::string& cell) { return !cell.empty(); });
  return width == 1 ? named == 1 : named > 1;
}

/// Takes the lines up to the first that has a number, and returns its separator.
std::optional<char> take_start(CsvReader& lines, Rows& seen, char (*separator_of)(std::string_view)) {
  std::size_t empty_line = 0;
  for (Row line; seen.size() <= kMaxTitleRows + 1 && lines.next_text(line);) {
    const char separator = separator_of(line.text);
    const std::vector<std::string> cells = cells_of(line, separator);
    if (line.empty_line_above == 0) line.empty_line_above = empty_line;
    empty_line = cells.empty() ? line.line : 0;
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
                      [&](const Row& above) { return spans_table(above.text, separator, width); });
}

// In ana|1,5 the comma may be a decimal mark, or end a label. The line above tells, or a bar where a number
// must be.
bool splits_at_decimal_commas(const Rows& seen, bool header, std::size_t label) {
  const Row& line = seen.back();
  if (!has_bar(line.text) || first_of_table(seen, ',') != seen.end() - 1) return false;
  const auto bars = [](const Row& row) { return std::ranges::count(row.text, kBar); };
  if (seen.size() > 1 && bars(seen[seen.size() - 2]) == bars(line)) return true;
  std::vector<std::string> cells = cells_of(line, ',');
  if (label != 0 && label <= cells.size()) cells[label - 1].clear();
  return !header && std::ranges::any_of(cells, has_bar);
}

// "Report,2024" starts with a word, has no header above it, and has a line of names below it.
bool is_title_with_number(CsvReader& reader, const Rows& seen, char separator) {
  const std::vector<std::string> cells = cells_of(seen.back(), separator);
  Row next;
  if (is_data({cells.front()}) || first_of_table(seen, separator) != seen.end() - 1 ||
      !reader.next_text(next))
    return false;
  reader.put_back({&next, 1});
  const auto names = split(next.text, separator);
  return names && names->size() >= cells.size() && !is_data(*names);
}

}  // namespace

Shape find_shape(CsvReader& reader, const NamedColumns& columns) {
  std::optional<Candidate> best;
  Rows seen;
  for (Row line; seen.size() <= kMaxTitleRows && reader.next_text(line); seen.push_back(line)) {
    Candidate candidate = best_split(columns, line);
    if (Candidate barred(columns, line, kBar);
        !candidate.match.complete && barred.match.names > 0 && barred.rank() > candidate.rank() &&
        (!barred.match.complete || heads_barred_rows(columns, reader))) {
      candidate = std::move(barred);
    }
    if (!best || candidate.rank() > best->rank()) best = std::move(candidate);
    if (best->match.complete) {
      reader.set_separator(best->shape.separator);
      return below_titles(std::move(best->shape), seen);
    }
  }
  if (!best) refuse("the table is empty; it needs a header line that names its columns");
  if (auto shape = shape_with_blanks(columns, reader, seen)) return std::move(*shape);
  refuse_json_below_text(seen);
  columns.refuse_nearest(best->shape.header, passed_limit(seen, kMaxTitleRows + 1));
  return {};
}

Shape guess_shape(CsvReader& reader) {
  Rows seen;
  for (Row line; seen.size() < 2 * kMaxTitleRows + 2 && reader.next_text(line);) seen.push_back(line);
  if (seen.empty()) refuse("the table is empty; it needs a header line that names its columns");
  refuse_json_below_text(seen);

  // Titles may be anything, so the last row gives the width. Of the separators, the one whose header has the
  // most rows of its width wins, and a comma only where no other does as well.
  std::tuple<std::ptrdiff_t, char, Rows::const_iterator> best{0, ',', seen.begin()};
  for (const char separator : std::string(kSeparators) + kBar) {
    const auto width_of = [&](const Row& row) {
      return split(row.text, separator).value_or(std::vector<std::string>()).size();
    };
    const std::size_t width = width_of(seen.back());
    const auto header = std::ranges::find_if(seen, [&](const Row& row) {
      return spans_table(row.text, separator,
                         width - (width > 1 && seen.back().text.ends_with(separator) ? 1 : 0));
    });
    const auto rows =
        std::count_if(header, seen.end(), [&](const Row& row) { return width_of(row) == width; });
    if (width > 1 && rows > std::get<0>(best)) best = {rows, separator, header};
  }
  const auto [rows, separator, header] = best;
  Shape shape{separator, *header, {}};
  shape.header.fields = fields_of(*header, separator);
  reader.put_back({header + 1, seen.cend()});
  reader.set_separator(separator);
  return below_titles(std::move(shape), {seen.cbegin(), header});
}

Shape find_shape(CsvReader& reader, const NumberColumns& columns) {
  const auto [length, header, label] = columns;
  Rows seen;
  std::optional<char> separator = take_start(reader, seen, separator_in);
  if (seen.empty()) return {};
  if (!separator && seen.size() == 1 && cells_of(seen[0], separator_in(seen[0].text)).size() >= length)
    return {};

  if (separator ? separator == ',' && splits_at_decimal_commas(seen, header, label)
                : has_bar(seen.back().text)) {
    reader.put_back(std::exchange(seen, {}));
    separator = take_start(reader, seen, [](std::string_view) { return kBar; });
  }
  if (!separator) {
    refuse("there is no row of numbers near its start; CSV or LIBSVM rows are wanted" +
           passed_limit(seen, kMaxTitleRows + 2));
  }

  Shape shape{*separator, {}, {}};
  if (!header && label == 0 && is_title_with_number(reader, seen, *separator)) {
    shape = find_shape(reader, NumberColumns{length, /*header=*/true, label});
    shape.warning = fmt::format("line {} holds a number, but is passed over as a title", seen.back().line);
    return shape;
  }
  auto first = first_of_table(seen, *separator);
  if (std::vector<std::string> names = cells_of(*first, *separator); header || !is_data(names)) {
    shape.header = *first++;
    shape.header.fields = std::move(names);
  }
  reader.put_back({first, seen.cend()});
  reader.set_separator(*separator, /*only=*/false);
  return shape;
}

std::vector<std::string> without_padding(std::vector<std::string> cells) {
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

}  // namespace latcrypt::table
