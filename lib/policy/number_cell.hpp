#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "policy/scale.hpp"

namespace latcrypt::policy {

/// Whether it is a number in some country's spelling.
bool spells_number(std::string_view cell);

/// A warning for a number such as 95.000, which is read as 95, if the scale has whole steps and room for
/// 95000. It does not quote a `secret` one.
std::optional<std::string> thousands_doubt(std::string_view number, const Scale& scale, bool secret = false);

/// The numbers of one table, as a spreadsheet may write them: with a decimal comma, or grouped thousands.
class NumberCells {
 public:
  /// Errors do not quote the cells of a `secret` table.
  explicit NumberCells(char table_separator = ',', bool secret = false)
      : separator_(table_separator), secret_(secret) {}

  /// The plain spelling. Other text comes back as it is. Throws Cause::request if the cell can mean two
  /// numbers, or shows that an earlier one could.
  std::string plain(std::string_view cell, const Scale& scale);
  /// Whether a cell that is spelled plainly may yet be a thousand, such as 1.234, and so must go through
  /// plain().
  [[nodiscard]] bool must_check(std::string_view cell) const;
  /// The first thousands_doubt() of the table, once.
  std::optional<std::string> take_doubt() { return std::exchange(doubt_, std::nullopt); }

 private:
  void note_decimal_comma(std::string_view cell);

  char separator_;
  bool secret_;
  bool has_decimal_comma_ = false;
  /// The first cell that was read as a fraction, though its range has room for the thousand.
  std::string guessed_;
  bool has_doubted_ = false;
  std::optional<std::string> doubt_;
};

}  // namespace latcrypt::policy
