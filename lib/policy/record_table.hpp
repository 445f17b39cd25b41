#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "latcrypt/stream.hpp"
#include "policy/number_cell.hpp"
#include "policy/schema.hpp"
#include "table/csv.hpp"

namespace latcrypt::policy {

/// A table whose rows are records of a schema. The schema and the source must outlive it.
///
/// Errors are Cause::request and start with the line; the caller adds the name of the file.
class RecordTable {
 public:
  /// Reads up to the header, past any title. Throws if an attribute has neither a column nor a default.
  RecordTable(const Schema& schema, Source& source);

  [[nodiscard]] const table::Row& header() const { return header_; }
  /// A sentence on the attributes that have no column, and so take their default in every row; or nothing.
  [[nodiscard]] std::optional<std::string> warning() const;

  /// False at the end.
  bool next(table::Row& row) { return reader_.next(row); }
  /// Throws if the row is no valid record. The table can be read on after that.
  [[nodiscard]] WireValues values(const table::Row& row);

 private:
  void find_header();
  void bind_columns();
  void refuse_respelt_columns() const;

  const Schema* schema_;
  table::CsvReader reader_;
  table::Row header_;
  NumberCells numbers_;
  /// For each attribute.
  std::vector<std::optional<std::size_t>> columns_;
};

}  // namespace latcrypt::policy
