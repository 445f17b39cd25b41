#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "latcrypt/stream.hpp"
#include "policy/number_cell.hpp"
#include "policy/row_doubts.hpp"
#include "policy/schema.hpp"
#include "table/csv.hpp"

namespace latcrypt::policy {

/// A table whose rows are records of a schema. The schema and the source must outlive it.
///
/// Errors are Cause::request and start with the line; the caller adds the name of the file.
class RecordTable {
 public:
  /// Takes a sentence on what was accepted, but may be a mistake.
  using Warn = std::function<void(const std::string&)>;

  /// Reads up to the header, past any title. Throws if an attribute has neither a column nor a default.
  RecordTable(const Schema& schema, Source& source, Warn warn = {});

  [[nodiscard]] const table::Row& header() const { return header_; }

  /// False at the end.
  bool next(table::Row& row) { return reader_.next(row); }
  /// Throws if the row is no valid record. The table can be read on after that.
  [[nodiscard]] WireValues values(const table::Row& row);

 private:
  void find_header();
  void bind_columns();
  void refuse_respelt_columns() const;
  void warn_of_defaults() const;
  void warn_of(const table::Row& row, const std::string& doubt) const;

  const Schema* schema_;
  Warn warn_;
  table::CsvReader reader_;
  table::Row header_;
  NumberCells numbers_;
  RowDoubts doubts_;
  /// For each attribute.
  std::vector<std::optional<std::size_t>> columns_;
};

}  // namespace latcrypt::policy
