#pragma once

#include <cstddef>
#include <deque>
#include <exception>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "latcrypt/stream.hpp"
#include "policy/cell_reader.hpp"
#include "policy/json_columns.hpp"
#include "policy/record.hpp"
#include "policy/schema.hpp"
#include "table/csv.hpp"
#include "table/row_warnings.hpp"
#include "table/shape.hpp"

namespace latcrypt::api {

/// TableSettings::state() has these fields.
struct TableFields {
  bool quoted_lines = false;
  /// Every row has these attributes, given as `name=value`. The table must have no column for them.
  std::vector<std::string> attributes{};
  /// These bools, by their index, are false in every row unless the header or the first row of JSON has them.
  std::vector<std::size_t> false_if_absent{};
  /// The header and the rows get their `before` and `end`, as table::CsvReader::keep_bytes() describes.
  bool keep_bytes = false;
};

}  // namespace latcrypt::api

namespace latcrypt::policy {

/// So many rows, and at most table::kMaxRowBytes of them, are read ahead for a date that shows its order.
inline constexpr std::size_t kMaxRowsAhead = 65536;

/// Reads CSV or JSON Lines whose rows are records of a schema. The schema and the source must outlive it.
///
/// Errors are Cause::request and start with the line; the caller adds the name of the file.
class RecordTable {
 public:
  /// Reads up to the header, past any title. Throws if an attribute has neither a column nor a default.
  RecordTable(const Schema& schema, Source& source, Warn warn = {}, const api::TableFields& settings = {});

  /// JSON Lines has an empty header, and its rows have no fields: read_members_of() finds theirs.
  [[nodiscard]] bool is_json_lines() const { return json_.has_value(); }
  [[nodiscard]] const table::Row& header() const { return shape_.header; }
  /// table::written_cells() takes this, to find the cells of a CSV row in its text.
  [[nodiscard]] char separator() const { return shape_.separator; }

  /// Returns false at the end.
  bool next(table::Row& row);
  /// Throws if the row is no valid record. The table can be read on after that.
  [[nodiscard]] Record record(const table::Row& row);
  /// Returns that record's wires. Throws for a schema with texts.
  [[nodiscard]] WireValues values(const table::Row& row);

 private:
  void read_header();
  void bind_columns();
  void settle_absent_bools(const std::function<bool(std::size_t)>& is_present);
  void refuse_respelt_columns() const;
  void warn_of_defaults() const;
  bool read_row(table::Row& row);
  void settle_order(std::size_t index, const std::string& date);
  void preview(const table::Row& row);
  void check_quoted_lines(const table::Row& row);
  [[nodiscard]] bool is_record(const table::Row& line) const;
  [[nodiscard]] Record encode(const table::Row& row, CellReader& cells, const Warn& warn) const;
  [[nodiscard]] Record encode_json(const table::Row& row, const Warn& warn);
  [[nodiscard]] AttributeValue absent_member(const table::Row& row, std::size_t index);
  void warn_of_unseen_members();
  void warn_of(const table::Row& row, const std::string& warning) const;

  const Schema* schema_;
  Warn warn_;
  bool quoted_lines_;
  std::vector<std::optional<AttributeValue>> given_;
  std::vector<std::size_t> false_if_absent_;
  table::CsvReader reader_;
  table::Shape shape_;
  CellReader cells_;
  table::RowWarnings row_warnings_;
  bool warned_of_quotes_ = false;
  bool warned_of_value_ = false;
  /// Each attribute has its column here, unless every row takes its default or a given value.
  std::vector<std::optional<std::size_t>> columns_;

  std::optional<JsonColumns> json_;
  /// These say for each attribute that a row had its member, and that a row lacked it.
  std::vector<bool> seen_;
  std::vector<bool> lacked_;
  /// Most rows of JSON repeat the attributes of an earlier one, and are not encoded again.
  std::unordered_map<std::string, Record> known_;

  /// These rows were read ahead. After them comes the end, with its row, or a failure.
  std::deque<table::Row> ahead_;
  std::size_t bytes_ahead_ = 0;
  std::optional<table::Row> end_;
  std::exception_ptr failure_;
};

}  // namespace latcrypt::policy
