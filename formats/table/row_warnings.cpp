#include "table/row_warnings.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.hpp"

namespace latcrypt::table {

bool heads_totals(std::string_view cell) {
  constexpr std::array<std::string_view, 6> kWords{"total",       "totals", "subtotal",
                                                   "grand total", "sum",    "summe"};
  constexpr std::size_t kLongest = 11;
  if (cell.ends_with(':')) cell.remove_suffix(1);
  return cell.size() <= kLongest && std::ranges::find(kWords, ascii_lower(std::string(cell))) != kWords.end();
}

std::vector<std::string> RowWarnings::of(const Row& row) {
  std::vector<std::string> warnings;
  const auto warn_once = [&](bool& warned, std::string_view warning) {
    if (!std::exchange(warned, true)) warnings.emplace_back(warning);
  };
  // Some programs end every row with a separator.
  const std::size_t width = std::max(row.fields.size(), header_width_);
  if (first_width_ == 0) first_width_ = width;
  if (width != first_width_) {
    warn_once(
        warned_of_width_,
        "this row and the first differ in length, and one has more cells than the header; a stray separator "
        "shifts the values after it");
  }
  const auto first = std::ranges::find_if_not(row.fields, &std::string::empty);
  if (first != row.fields.end() && heads_totals(*first)) warn_once(warned_of_totals_, kTotalsWarning);
  return warnings;
}

}  // namespace latcrypt::table
