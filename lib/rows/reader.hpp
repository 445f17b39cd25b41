#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "policy/scale.hpp"
#include "rows/grid.hpp"
#include "table/csv.hpp"

namespace latcrypt::rows {

enum class Syntax { csv, libsvm };

/// What a row must look like.
struct Columns {
  std::size_t length = 0;
  /// The LIBSVM index of the first entry.
  std::size_t first_index = 1;
  /// Whether a row may have other features as well, as it may for a model that never saw them.
  bool open = false;
};

struct Row {
  /// In steps, as many as the length.
  Secret<std::int64_t> entries;
  /// The sum of the squares of all its values in steps, also of those that are not among the entries.
  Uint128 norm = 0;
};

/// Reads rows of numbers, from CSV or from LIBSVM's format. Errors are Cause::request and start with the
/// place; the caller adds the file's name.
class Reader {
 public:
  /// With no `syntax`, the first rows decide. Lines of text above a CSV table are passed over; with `header`,
  /// so is its first line even if that has numbers.
  Reader(Source& source, Grid grid, const Columns& columns, std::optional<Syntax> syntax, bool header);

  /// False at the end.
  bool next(Row& row);
  /// The cells in each row of a CSV table, once one has been read; else 0.
  [[nodiscard]] std::size_t width() const { return width_; }
  /// Refuses the row that was read last. `column` may be empty.
  [[noreturn]] void refuse(const std::string& column, const std::string& cause) const;

 private:
  bool next_line();
  Syntax detect();
  void find_table(bool header);
  void start_table(const std::vector<table::Row>& headings, std::size_t width, bool header);
  [[nodiscard]] std::vector<std::string> cells() const;
  bool read_dense(Row& row);
  bool read_sparse(Row& row);
  [[nodiscard]] std::int64_t steps_in(const std::string& cell) const;

  table::CsvReader lines_;
  Grid grid_;
  Columns columns_;
  std::shared_ptr<const policy::Scale> scale_;
  std::deque<table::Row> ahead_;
  table::Row line_;
  Syntax syntax_;
  char separator_ = ',';
  std::size_t width_ = 0;
  std::size_t rows_ = 0;
};

}  // namespace latcrypt::rows
