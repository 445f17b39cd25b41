#include "rows/reader.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/core.h>
#include "base/text.hpp"
#include "latcrypt/reason.hpp"
#include "rows/sparse.hpp"
#include "table/row_warnings.hpp"

namespace latcrypt::rows {
namespace {

// pandas and R write row numbers first, under no name.
bool numbers_rows(const std::vector<std::string>& names) {
  return !names.empty() && (names.front().empty() || names.front() == "Unnamed: 0");
}

bool is_named(const std::vector<std::string>& names, std::size_t column,
              std::initializer_list<std::string_view> among) {
  return column < names.size() && std::ranges::find(among, ascii_lower(names[column])) != among.end();
}

bool names_label(const std::vector<std::string>& names, std::size_t column) {
  return (column == 0 && numbers_rows(names)) || is_named(names, column, {"label", "labels", "target", "id"});
}

// Features have these names too.
bool may_name_label(const std::vector<std::string>& names, std::size_t column) {
  return is_named(names, column, {"class", "y", "index", "category", "outcome"});
}

std::string column_named(const std::vector<std::string>& names, std::size_t column) {
  return fmt::format("column {}, {}", column + 1, shown(names[column]));
}

// Amounts start as 10% and -$1.50 do.
bool starts_like_amount(std::string_view cell) {
  constexpr std::array<std::string_view, 5> kCurrencies{"$", "\u20AC", "\u00A3", "\u00A5", "\u20B9"};
  take_run(cell, "+-.(");
  return !take_run(cell, "0123456789").empty() ||
         std::ranges::any_of(kCurrencies, [&](std::string_view sign) { return cell.starts_with(sign); });
}

// Spreadsheets write values as <0.5, '1, ="1" and ### too.
bool may_be_value(std::string_view cell) {
  for (const std::string_view mark : {"\u2013", "\u200B"}) take_prefix(cell, mark);
  const bool has_digit = cell.find_first_of(kDigits) != std::string_view::npos;
  return starts_like_amount(cell) || cell.starts_with("##") ||
         (has_digit && cell.find_first_not_of("0123456789.,+-<>=~'\" ") == std::string_view::npos);
}

// pandas numbers the columns that have no names.
bool counts_from_zero(const std::vector<std::string>& cells) {
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (cells[i] != std::to_string(i)) return false;
  }
  return cells.size() > 2;
}

Uint128 square(std::int64_t value) { return static_cast<Uint128>(value) * static_cast<Uint128>(value); }

}  // namespace

Reader::Reader(Source& source, Grid grid, const Columns& columns, std::optional<Syntax> syntax, bool header,
               std::optional<std::size_t> label)
    : lines_(source),
      grid_(std::move(grid)),
      columns_(columns),
      range_{[grid = grid_](std::string_view number) { return grid.contains(number); },
             grid_.step().place >= 0},
      reaches_thousands_(grid_.contains("1000")),
      label_(label) {
  // Only a model's rows are likely to be all labels.
  const Syntax if_lone = columns_.open && columns_.length > 1 ? Syntax::libsvm : Syntax::csv;
  syntax_ = syntax ? *syntax : (header ? Syntax::csv : find_syntax(lines_, if_lone));
  if (syntax_ == Syntax::libsvm) {
    if (header) latcrypt::refuse("LIBSVM rows have no header");
    if (label_.value_or(0) != 0)
      latcrypt::refuse("a label column is for CSV", Reason::label_column_in_libsvm);
    return;
  }
  shape_ = table::find_shape(lines_, table::NumberColumns{columns_.length, header, label_.value_or(0)});
  if (shape_.warning) warn(*shape_.warning);
  numbers_ = table::NumberCells(shape_.separator, /*secret=*/true);
  if (const std::size_t column = label_.value_or(0); column != 0) left_out_.push_back(column - 1);
  if (!header && !shape_.header.fields.empty() && std::ranges::all_of(shape_.header.fields, may_be_value)) {
    warn("the line that was passed over as the header looks like a row; if it is one, write plain numbers",
         Reason::header_like_row);
  }
}

bool Reader::next(Row& row) {
  row.entries.assign(columns_.length, 0);
  row.norm = 0;
  if (syntax_ == Syntax::csv) {
    if (!lines_.next(line_)) return false;
    read_dense(row);
    return true;
  }
  while (lines_.next_text(line_)) {
    if (read_sparse(row)) return true;
  }
  return false;
}

std::size_t Reader::unexplained_width() const {
  return !label_ && width_ - left_out_.size() > columns_.length ? width_ : 0;
}

void Reader::start_table(const std::vector<std::string>& cells) {
  if (label_ > 1 && numbers_rows(shape_.header.fields) && cells.size() >= columns_.length + 2)
    left_out_.insert(left_out_.begin(), 0);
  if (!label_ && columns_.open) leave_out_named_labels(cells.size());
  width_ = std::max(columns_.length + left_out_.size(), columns_.open ? cells.size() : 0);
  if (label_ > width_)
    refuse("", fmt::format("the label column is past the last column, {}", width_),
           Reason::label_column_past_end);
  if (!label_ && columns_.open && unexplained_width() == 0) warn_of_named_features();
  if (shape_.header.fields.empty() && counts_from_zero(cells)) {
    warn("row 1 counts 0, 1, 2, ... and was read as data", Reason::row_like_header);
  }
}

// This acts only where the header is unambiguous. Any other table is read from its first column on.
void Reader::leave_out_named_labels(std::size_t width) {
  const std::vector<std::string>& names = shape_.header.fields;
  std::size_t first = 0;
  std::size_t end = width;
  while (first < end && names_label(names, first)) ++first;
  while (first < end && names_label(names, end - 1)) --end;
  if (width == columns_.length || end - first != columns_.length) return;
  if ((first == 0 && may_name_label(names, 0)) || (end == width && may_name_label(names, width - 1))) return;
  for (std::size_t i = 0; i < width; ++i) {
    if (i < first || i >= end) left_out_.push_back(i);
  }
  const std::string others =
      left_out_.size() == 1 ? "is" : fmt::format("and {} more like it are", left_out_.size() - 1);
  warn(fmt::format("{}, {} left out as no feature", column_named(names, left_out_.front()), others),
       Reason::column_left_out);
}

void Reader::warn_of_named_features() {
  for (std::size_t i = 0; i < width_; ++i) {
    // A last column y is more likely to follow an x.
    const bool is_end = i == 0 || (i + 1 == width_ && !is_named(shape_.header.fields, i, {"y"}));
    const bool suspect =
        names_label(shape_.header.fields, i) || (is_end && may_name_label(shape_.header.fields, i));
    if (!suspect || std::ranges::binary_search(left_out_, i)) continue;
    warn(column_named(shape_.header.fields, i) + ", is read as a feature, since the model needs that many",
         Reason::label_read_as_feature);
    return;
  }
}

// A label may be empty. Its cell must still be there, or a row that lacks a feature would pass.
void Reader::drop_padding(std::vector<std::string>& cells) const {
  const std::size_t written = cells.size();
  cells = table::without_padding(std::move(cells));
  while (cells.size() < written && std::ranges::binary_search(left_out_, cells.size())) cells.emplace_back();
}

void Reader::refuse_width(std::size_t found) const {
  const std::string column = fmt::format("column {}", std::min(found, width_) + 1);
  const std::string cause = fmt::format("the row has length {}, not {}", found, width_);
  if (width_ == 1 && found == 2 && shape_.separator == ',' && table::spells_number(trim(line_.text)))
    refuse(column,
           cause + "; if the comma is a decimal mark, write a point instead, or end each line with ';'");
  if (rows_ == 1 && found > width_ && !label_) refuse(column, cause, Reason::extra_column);
  refuse(column, cause, is_number(line_.text) ? Reason::lone_label : Reason::other);
}

// A table that starts with a word may have labels or a header that the caller did not mention.
void Reader::refuse_cell(std::size_t column, const Error& error) const {
  const std::string where = fmt::format("column {}", column + 1);
  const std::string& cell = line_.fields[column];
  if (rows_ != 1 || column != 0 || cell.empty() || is_number(cell) || table::spells_number(cell))
    refuse(where, error.what(), error.reason());
  if (unexplained_width() != 0) refuse(where, error.what(), Reason::text_in_first_column);
  if (shape_.header.fields.empty()) refuse(where, error.what(), Reason::text_in_first_row);
  refuse(where, std::string(error.what()) + "; only one line can be the header");
}

void Reader::read_dense(Row& row) {
  std::vector<std::string>& cells = line_.fields;
  drop_padding(cells);
  if (++rows_ == 1) start_table(cells);
  if (cells.size() != width_) refuse_width(cells.size());

  std::size_t passed = 0;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (passed < left_out_.size() && left_out_[passed] == i) {
      ++passed;
      continue;
    }
    try {
      const std::int64_t value = steps_in(cells[i]);
      if (i - passed < columns_.length) row.entries[i - passed] = value;
      row.norm += square(value);
    } catch (const Error& error) {
      refuse_cell(i, error);
    }
  }
  warn_of_empty_row();
  warn_of_totals(cells);
}

void Reader::warn(const std::string& message, Reason reason) {
  warnings_.emplace_back(Cause::request, message, reason);
}

// Results are matched to rows by their place, so a row that is passed over shifts all later ones.
void Reader::warn_of_empty_row() {
  const std::size_t previous = std::exchange(previous_line_, line_.line);
  std::size_t empty = line_.empty_line_above;
  if (rows_ > 1 && width_ == 1 && line_.line > previous + 1) empty = previous + 1;
  const bool follows_title = rows_ == 1 && shape_.header.fields.empty() && empty > 1;
  if (empty == 0 || follows_title || std::exchange(warned_of_empty_row_, true)) return;
  warn(fmt::format("line {}: a row of empty cells is passed over, so the results after it move up", empty));
}

void Reader::warn_of_totals(const std::vector<std::string>& cells) {
  const auto is_total = [&](std::size_t column) { return table::heads_totals(cells[column]); };
  if (std::ranges::any_of(left_out_, is_total) && !std::exchange(warned_of_totals_, true))
    warn(place() + ": " + std::string(table::kTotalsWarning));
}

std::int64_t Reader::steps_in(const std::string& cell) {
  if (is_number(cell) && !(reaches_thousands_ && numbers_.must_check(cell))) return grid_.steps(cell);
  const std::string plain = numbers_.plain(trim(cell), range_);
  const auto warning =
      warned_of_thousands_ ? std::nullopt : table::thousands_warning(plain, range_, /*secret=*/true);
  if (warning) warn(place() + ": " + *warning);
  warned_of_thousands_ |= warning.has_value();
  return grid_.steps(plain);
}

bool Reader::read_sparse(Row& row) {
  std::vector<std::string_view> words = table::words_of(line_.text);
  // After a comma in a comment, a quote joins the lines up to the next one.
  if (line_.text.find('"') != std::string::npos && line_.text.find_first_of("\r\n") != std::string::npos) {
    latcrypt::refuse(fmt::format("line {}: a quote is not closed on its line", line_.line));
  }
  if (words.empty()) return false;
  ++rows_;
  const bool labelled = is_number(words.front());
  if (const auto second = words.begin() + (labelled ? 1 : 0); second != words.end() && is_query_id(*second))
    words.erase(second);
  std::optional<std::size_t> index;
  try {
    for (const Feature& feature : features_of(std::span(words).subspan(labelled ? 1 : 0), /*secret=*/true)) {
      index = feature.index;
      const std::int64_t value = grid_.steps(feature.value);
      if (const std::size_t i = feature.index - columns_.first_index; i < columns_.length) {
        row.entries[i] = value;
      } else if (!columns_.open) {
        latcrypt::refuse(fmt::format("indices run from {} to {}", columns_.first_index,
                                     columns_.first_index + columns_.length - 1));
      } else if (feature.index == 0 && warnings_.empty()) {
        warn(
            fmt::format("row {} has an index 0, which the model lacks; if the rows count from 0, every "
                        "feature is off by one",
                        rows_));
      }
      row.norm += square(value);
    }
  } catch (const Error& error) {
    refuse(index ? fmt::format("column {}", *index) : "", error.what(), error.reason());
  }
  return true;
}

std::string Reader::place() const {
  return line_.line == rows_ ? fmt::format("row {}", rows_)
                             : fmt::format("row {} (line {})", rows_, line_.line);
}

void Reader::refuse(const std::string& column, const std::string& cause, Reason reason) const {
  latcrypt::refuse(place() + (column.empty() ? "" : ", " + column) + ": " + cause, reason);
}

}  // namespace latcrypt::rows
