#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace latcrypt::table {

/// These are the parts of a plain number: 12, -0.5, +.5 or 1e-3. They refer to its text.
struct NumberParts {
  bool negative = false;
  std::string_view whole;
  std::string_view fraction;
  bool negative_exponent = false;
  std::string_view exponent;
};

std::optional<NumberParts> split_number(std::string_view text);
inline bool is_number(std::string_view text) { return split_number(text).has_value(); }
/// Says whether the cell is a number in some country's spelling.
bool spells_number(std::string_view cell);

/// The values that a column may hold decide what 1.234 can mean.
struct NumberRange {
  std::function<bool(std::string_view plain)> contains;
  bool whole_steps = false;
};

/// Returns a warning for a number such as 95.000, which is read as 95, if the range has whole steps and room
/// for 95000. It does not quote a `secret` number.
std::optional<std::string> thousands_warning(std::string_view number, const NumberRange& range,
                                             bool secret = false);

/// Reads the numbers of one table as a spreadsheet may write them: with a decimal comma, or grouped
/// thousands.
class NumberCells {
 public:
  /// Errors do not quote the cells of a `secret` table.
  explicit NumberCells(char table_separator = ',', bool secret = false)
      : separator_(table_separator), secret_(secret) {}

  /// Returns the plain spelling, and other text as it is. Throws Cause::request if the cell can mean two
  /// numbers, or shows that an earlier one could.
  std::string plain(std::string_view cell, const NumberRange& range);
  /// A cell that is spelled plainly, such as 1.234, may yet be a thousand, and must then go through plain().
  [[nodiscard]] bool must_check(std::string_view cell) const;

 private:
  void note_decimal_comma(std::string_view cell);

  char separator_;
  bool secret_;
  bool has_decimal_comma_ = false;
  /// This is the first cell that was read as a fraction, though its range has room for the thousand.
  std::string guessed_;
};

}  // namespace latcrypt::table
