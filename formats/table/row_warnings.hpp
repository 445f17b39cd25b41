#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "table/csv.hpp"

namespace latcrypt::table {

/// Says whether a spreadsheet would write this in front of a row of sums.
bool heads_totals(std::string_view cell);
inline constexpr std::string_view kTotalsWarning =
    "this looks like a row of totals, and is taken as one more row";

/// Finds rows that are valid records, but may not be what their writer meant. Each kind is reported once, and
/// no cell is quoted.
class RowWarnings {
 public:
  RowWarnings() = default;
  explicit RowWarnings(std::size_t header_width) : header_width_(header_width) {}

  std::vector<std::string> of(const Row& row);

 private:
  std::size_t header_width_ = 0;
  std::size_t first_width_ = 0;
  bool warned_of_width_ = false;
  bool warned_of_totals_ = false;
};

}  // namespace latcrypt::table
