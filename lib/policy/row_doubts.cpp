#include "policy/row_doubts.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "policy/text.hpp"

namespace latcrypt::policy {

bool heads_totals(std::string_view cell) {
  constexpr std::array<std::string_view, 6> kWords{"total",       "totals", "subtotal",
                                                   "grand total", "sum",    "summe"};
  constexpr std::size_t kLongest = 11;
  if (cell.ends_with(':')) cell.remove_suffix(1);
  return cell.size() <= kLongest && std::ranges::find(kWords, ascii_lower(std::string(cell))) != kWords.end();
}

std::vector<std::string> RowDoubts::of(const table::Row& row) {
  std::vector<std::string> doubts;
  const auto tell = [&](bool& told, std::string_view doubt) {
    if (!std::exchange(told, true)) doubts.emplace_back(doubt);
  };
  // Some programs end every row with a separator.
  const std::size_t width = std::max(row.fields.size(), header_width_);
  if (first_width_ == 0) first_width_ = width;
  if (width != first_width_) {
    tell(told_of_width_,
         "this row and the first differ in length, and one has more cells than the header; a stray separator "
         "shifts the values after it");
  }
  if (std::ranges::any_of(row.fields, [&](const std::string& cell) { return holds_a_row(cell); })) {
    tell(told_of_quotes_,
         "a quoted cell takes in lines that look like rows, and they get this row's attributes; is a quote "
         "astray?");
  }
  const auto first = std::ranges::find_if_not(row.fields, &std::string::empty);
  if (first != row.fields.end() && heads_totals(*first)) tell(told_of_totals_, kTotalsDoubt);
  return doubts;
}

bool RowDoubts::holds_a_row(std::string_view cell) const {
  for (std::size_t end = 0; (end = cell.find_first_of("\r\n")) != std::string_view::npos;) {
    cell.remove_prefix(end + 1);
    const auto separators = std::ranges::count(cell.substr(0, cell.find_first_of("\r\n")), separator_);
    if (separators != 0 && static_cast<std::size_t>(separators) + 1 == header_width_) return true;
  }
  return false;
}

}  // namespace latcrypt::policy
