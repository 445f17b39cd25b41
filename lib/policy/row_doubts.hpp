#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "table/csv.hpp"

namespace latcrypt::policy {

/// Whether a spreadsheet would write this in front of a row of sums.
bool heads_totals(std::string_view cell);
inline constexpr std::string_view kTotalsDoubt =
    "this looks like a row of totals, and is taken as one more row";

/// Finds rows that are valid records, but may not be what their writer meant. Each kind is told once, and no
/// cell is quoted.
class RowDoubts {
 public:
  RowDoubts() = default;
  RowDoubts(std::size_t header_width, char separator) : header_width_(header_width), separator_(separator) {}

  /// A sentence for each doubt.
  std::vector<std::string> of(const table::Row& row);

 private:
  [[nodiscard]] bool holds_a_row(std::string_view cell) const;

  std::size_t header_width_ = 0;
  char separator_ = ',';
  std::size_t first_width_ = 0;
  bool told_of_width_ = false;
  bool told_of_quotes_ = false;
  bool told_of_totals_ = false;
};

}  // namespace latcrypt::policy
