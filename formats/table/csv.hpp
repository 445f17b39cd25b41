#pragma once

#include <cstddef>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "latcrypt/stream.hpp"

namespace latcrypt::table {

inline constexpr std::size_t kMaxRowBytes = std::size_t{16} << 20;
inline constexpr std::size_t kMaxColumns = std::size_t{1} << 20;
/// Above a header; empty rows are not counted.
inline constexpr std::size_t kMaxTitleRows = 20;
/// Comma comes last because it is also a decimal mark.
inline constexpr std::string_view kSeparators = "\t;,";
/// Titles and names hold bars too, so one separates cells only where those do not serve.
inline constexpr char kBar = '|';

struct Row {
  /// Without their quotes and the blanks around them.
  std::vector<std::string> fields;
  /// As it stands in the file, without the line end.
  std::string text;
  /// Where the row starts, from 1.
  std::size_t line = 0;
};

/// The fields of a row's text, or nothing if text follows a closing quote or there are over kMaxColumns.
std::optional<std::vector<std::string>> split(std::string_view text, char separator);
/// The same, but it refuses such a row as CsvReader does.
std::vector<std::string> fields_of(const Row& row, char separator);

/// Reads RFC 4180 tables, with any line end and with or without a UTF-8 BOM. It never waits for input beyond
/// the row that it returns. Errors are Cause::request and start with the line; the caller adds the file's
/// name.
class CsvReader {
 public:
  explicit CsvReader(Source& source);

  /// The next row that has a non-empty field; false at the end. Commas separate, until another is set.
  bool next(Row& row);
  /// The same without `fields`, for a caller that is yet to find the separator, or has lines that are no CSV.
  bool next_text(Row& row);
  /// These rows come next, again.
  void put_back(std::span<const Row> rows) { ahead_.insert(ahead_.begin(), rows.begin(), rows.end()); }

  void set_separator(char separator) { separator_ = separator; }

 private:
  std::optional<char> take();
  bool read_text(Row& row);
  [[nodiscard]] std::string_view separators() const;

  Source* source_;
  std::deque<Row> ahead_;
  Bytes buffer_;
  std::size_t position_ = 0;
  std::size_t filled_ = 0;
  std::size_t line_ = 1;
  bool after_return_ = false;
  bool ended_ = false;
  std::optional<char> separator_;
};

}  // namespace latcrypt::table
