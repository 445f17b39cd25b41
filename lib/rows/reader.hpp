#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "latcrypt/error.hpp"
#include "rows/grid.hpp"
#include "rows/sparse.hpp"
#include "table/csv.hpp"
#include "table/number_cell.hpp"
#include "table/shape.hpp"

namespace latcrypt::rows {

/// Columns say what a row must look like.
struct Columns {
  std::size_t length = 0;
  /// The first entry has this LIBSVM index.
  std::size_t first_index = 1;
  /// An open row may have other features as well, as it may for a model that never saw them.
  bool open = false;
};

struct Row {
  /// The entries are in steps, and as many as the length.
  Secret<std::int64_t> entries;
  /// The norm is the sum of the squares of all its values in steps, also of those that are not among the
  /// entries.
  Uint128 norm = 0;
};

/// Reads rows of numbers, from CSV or from LIBSVM's format. Errors are Cause::request and start with the
/// place; the caller adds the file's name.
class Reader {
 public:
  /// With no `syntax`, the first rows decide. Lines of text above a CSV table are passed over; with `header`,
  /// so is its first line even if that has numbers. Its column `label`, from 1, is left out; 0 says that it
  /// has no such column.
  Reader(Source& source, Grid grid, const Columns& columns, std::optional<Syntax> syntax, bool header,
         std::optional<std::size_t> label = {});

  /// Returns false at the end.
  bool next(Row& row);
  /// Refuses the row that was read last. `column` may be empty.
  [[noreturn]] void refuse(const std::string& column, const std::string& cause, Reason reason = {}) const;

  /// Once a row is read, this returns the CSV table's width if that is over the length and nothing says why.
  /// Otherwise it returns 0.
  [[nodiscard]] std::size_t unexplained_width() const;
  /// These say what else has been accepted, but may be a mistake.
  [[nodiscard]] const std::vector<DetailedError>& warnings() const { return warnings_; }

 private:
  void start_table(const std::vector<std::string>& cells);
  void leave_out_named_labels(std::size_t width);
  void warn_of_named_features();
  void drop_padding(std::vector<std::string>& cells) const;
  [[noreturn]] void refuse_width(std::size_t found) const;
  [[noreturn]] void refuse_cell(std::size_t column, const Error& error) const;
  [[nodiscard]] std::string place() const;
  void warn(const std::string& message, Reason reason = {});
  void warn_of_empty_row();
  void warn_of_totals(const std::vector<std::string>& cells);
  void read_dense(Row& row);
  bool read_sparse(Row& row);
  std::int64_t steps_in(const std::string& cell);

  table::CsvReader lines_;
  Grid grid_;
  Columns columns_;
  table::NumberRange range_;
  bool reaches_thousands_;
  std::optional<std::size_t> label_;
  Syntax syntax_ = Syntax::csv;
  table::Shape shape_;
  table::NumberCells numbers_;
  table::Row line_;
  /// Each row of a CSV table has so many cells. Those left out are listed from 0, in rising order.
  std::size_t width_ = 0;
  std::vector<std::size_t> left_out_;
  std::size_t rows_ = 0;
  std::size_t previous_line_ = 0;
  bool warned_of_empty_row_ = false;
  bool warned_of_totals_ = false;
  bool warned_of_thousands_ = false;
  std::vector<DetailedError> warnings_;
};

}  // namespace latcrypt::rows
