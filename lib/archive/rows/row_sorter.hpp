#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "archive/container/writer.hpp"
#include "archive/rows/json_shapes.hpp"
#include "policy/record_table.hpp"

namespace latcrypt::archive {

/// Finds each row's envelope. Most rows repeat the attribute cells of an earlier one, and are not parsed
/// again.
class RowSorter {
 public:
  RowSorter(const policy::Schema& schema, policy::RecordTable& table, Writer& out);

  /// Throws Cause::request if the row is no valid record, or needs one envelope too many.
  EnvelopeId envelope_of(const table::Row& row);
  /// Returns the record of an envelope that envelope_of() has returned.
  [[nodiscard]] const policy::Record& record_of(EnvelopeId envelope) const { return records_[envelope]; }

 private:
  /// Fills `key_`, or returns false if the row has to be parsed.
  bool find_key(const table::Row& row);
  [[nodiscard]] bool is_ordinary(const table::Row& row) const;
  EnvelopeId parse(const table::Row& row);

  policy::RecordTable& table_;
  Writer& out_;
  JsonShapes shapes_;
  std::vector<std::size_t> attribute_columns_;
  std::vector<policy::Record> records_;
  /// A key is a row's attribute cells, with NUL between them, which no table holds.
  std::unordered_map<std::string, EnvelopeId> known_;
  std::size_t known_bytes_ = 0;
  std::string key_;
};

}  // namespace latcrypt::archive
