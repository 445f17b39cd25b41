#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "latcrypt/stream.hpp"

namespace latcrypt::table {

inline constexpr std::size_t kMaxRowBytes = std::size_t{16} << 20;
inline constexpr std::size_t kMaxColumns = std::size_t{1} << 20;
/// So many rows may stand above a header. Empty rows are not counted.
inline constexpr std::size_t kMaxTitleRows = 20;
/// Comma comes last because it is also a decimal mark.
inline constexpr std::string_view kSeparators = "\t;,";
/// Titles and names hold bars too, so one separates cells only where those do not serve.
inline constexpr char kBar = '|';
/// This separator stands for any run of spaces and tabs. Such rows have no quotes, and # starts a comment.
inline constexpr char kBlanks = ' ';

struct Row {
  /// The cells come without their quotes and the blanks around them.
  std::vector<std::string> fields;
  /// The text is as it stands in the file, without the line end.
  std::string text;
  /// The row starts on this line, counted from 1.
  std::size_t line = 0;
  /// The first row of empty cells since the previous row was on this line. It is 0 if there was none.
  std::size_t empty_line_above = 0;
  /// CsvReader::keep_bytes() fills these two: what was passed over since the previous row, such as a BOM,
  /// titles and empty rows; and the row's line end. The file is then `before + text + end` of each row in
  /// turn.
  std::string before;
  std::string end;

  [[nodiscard]] std::string bytes() const { return before + text + end; }
};

/// Returns what blanks and tabs separate, up to a comment that starts with #.
std::vector<std::string_view> words_of(std::string_view line);

/// Returns the fields of a row's text, or nothing if text follows a closing quote or there are over
/// kMaxColumns.
std::optional<std::vector<std::string>> split(std::string_view text, char separator);
/// This does the same, but refuses such a row.
std::vector<std::string> fields_of(const Row& row, char separator);
/// Returns the part of the row's text that each field is written in, with its quotes and the blanks around
/// it.
std::vector<std::string_view> written_cells(const Row& row, char separator);
/// Refuses a row that has too many separators for kMaxColumns.
void check_cell_limit(const Row& row, char separator);
/// Passes on the fields that each line of a row would have, if the quotes that join its lines were strays.
void for_each_line(const Row& row, char separator, const std::function<void(const Row&)>& take);

/// Reads RFC 4180 tables, with any line end and with or without a UTF-8 BOM. It never waits for input beyond
/// the row that it returns. Errors are Cause::request and start with the line; the caller adds the file's
/// name.
class CsvReader {
 public:
  explicit CsvReader(Source& source);

  /// Fills Row::before and Row::end, for which it waits for the byte after a CR. A call that finds no more
  /// rows leaves the rest of the file in `before`. Call it before the first row, like the next function.
  void keep_bytes() { keeps_bytes_ = true; }
  /// Says whether the first row starts as a JSON object. If so, next_text() then gives lines, whatever their
  /// quotes.
  bool starts_as_json();

  /// Reads the next row that has a non-empty field, if any. Commas separate, until another is set.
  bool next(Row& row);
  /// This leaves `fields` empty, for a caller that is yet to find the separator, or whose lines are no CSV.
  bool next_text(Row& row);
  /// These rows come next, again.
  void put_back(std::span<const Row> rows) { ahead_.insert(ahead_.begin(), rows.begin(), rows.end()); }

  /// Unless it is the `only` one, a quote still opens after any of kSeparators, and a line of them is empty.
  void set_separator(char separator, bool only = true);

 private:
  std::optional<char> peek(std::size_t ahead);
  std::optional<char> take();
  std::string_view take_plain_run(std::size_t most);
  void pass_over(const Row& row, std::string& passed) const;
  bool read_text(Row& row);

  Source* source_;
  std::deque<Row> ahead_;
  /// What follows the last row is kept, since a caller that looked ahead meets the end twice.
  std::string rest_;
  Bytes buffer_;
  std::size_t position_ = 0;
  std::size_t filled_ = 0;
  std::size_t line_ = 1;
  bool after_return_ = false;
  bool ended_ = false;
  bool keeps_bytes_ = false;
  bool has_quoting_ = true;
  char separator_ = ',';
  std::string possible_separators_{kSeparators};
};

}  // namespace latcrypt::table
