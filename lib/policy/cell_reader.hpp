#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "policy/json_row.hpp"
#include "policy/record.hpp"
#include "table/number_cell.hpp"

namespace latcrypt::policy {

/// Says whether programs write this for a missing value, as R writes NA.
bool marks_missing(std::string_view cell);

/// This collects what a column's dates show of their order.
struct OrderEvidence {
  bool day_first = false;
  bool month_first = false;

  void note(std::string_view cell);
  [[nodiscard]] bool empty() const { return !day_first && !month_first; }
  /// Returns unknown if there is none, or it conflicts.
  [[nodiscard]] DateOrder order() const;
};

/// Reads the cells of one table, in which one cell may settle how another is meant. The schema must outlive
/// it.
class CellReader {
 public:
  CellReader(const Schema& schema, char separator);

  /// Reads a cell as the attribute with that index. Throws Cause::request.
  ParsedValue read(std::size_t index, const Cell& cell);

  /// Says whether the cell is a date that only another cell of its column can settle, and none has yet.
  [[nodiscard]] bool awaits_order(std::size_t index, std::string_view cell) const;
  [[nodiscard]] bool has_evidence(std::size_t index) const { return !dates_[index].evidence.empty(); }
  /// Takes note of a date's order, ahead of reading it.
  void preview(std::size_t index, std::string_view cell);

 private:
  struct Dates {
    OrderEvidence evidence;
    /// The last ambiguous date was read in this order.
    DateOrder relied_on = DateOrder::unknown;
  };

  static std::string plain_date(Dates& dates, std::string_view cell);

  const Schema* schema_;
  table::NumberCells numbers_;
  std::vector<Dates> dates_;
};

}  // namespace latcrypt::policy
