#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "latcrypt/stream.hpp"
#include "policy/record.hpp"
#include "policy/schema.hpp"
#include "table/csv.hpp"
#include "table/number_cell.hpp"
#include "table/row_warnings.hpp"
#include "table/shape.hpp"

namespace latcrypt::api {

/// TableSettings::state() has these fields.
struct TableFields {
  bool quoted_lines = false;
};

}  // namespace latcrypt::api

namespace latcrypt::policy {

/// Reads a table whose rows are records of a schema. The schema and the source must outlive it.
///
/// Errors are Cause::request and start with the line; the caller adds the name of the file.
class RecordTable {
 public:
  /// Reads up to the header, past any title. Throws if an attribute has neither a column nor a default.
  RecordTable(const Schema& schema, Source& source, Warn warn = {}, const api::TableFields& settings = {});

  [[nodiscard]] const table::Row& header() const { return shape_.header; }

  /// Returns false at the end.
  bool next(table::Row& row) { return reader_.next(row); }
  /// Throws if the row is no valid record. The table can be read on after that.
  [[nodiscard]] Record record(const table::Row& row);
  /// Returns that record's wires. Throws for a schema with texts.
  [[nodiscard]] WireValues values(const table::Row& row);

 private:
  void bind_columns();
  void refuse_respelt_columns() const;
  void warn_of_defaults() const;
  void check_quoted_lines(const table::Row& row);
  [[nodiscard]] bool is_record(const table::Row& line) const;
  [[nodiscard]] Record encode(const table::Row& row, table::NumberCells& numbers, const Warn& warn) const;
  void warn_of(const table::Row& row, const std::string& warning) const;

  const Schema* schema_;
  Warn warn_;
  bool quoted_lines_;
  table::CsvReader reader_;
  table::Shape shape_;
  table::NumberCells numbers_;
  table::RowWarnings row_warnings_;
  bool warned_of_quotes_ = false;
  bool warned_of_value_ = false;
  /// Each attribute has its column here, unless every row takes its default.
  std::vector<std::optional<std::size_t>> columns_;
};

}  // namespace latcrypt::policy
