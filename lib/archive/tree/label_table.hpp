#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "latcrypt/stream.hpp"
#include "policy/json_row.hpp"
#include "policy/record.hpp"
#include "table/csv.hpp"

namespace latcrypt::api::tree {

struct LabelRow {
  std::string path;
  std::size_t line = 0;
  /// These are the cells that the row fills, as indices of LabelTable::values.
  std::vector<std::uint32_t> cells;
};

struct LabelValue {
  std::size_t attribute = 0;
  policy::AttributeValue value;
};

struct LabelTable {
  std::vector<LabelRow> rows;
  std::vector<LabelValue> values;
};

/// `given` says which attributes every file has without the table.
struct LabelFormat {
  const policy::Schema& schema;
  const std::vector<std::optional<policy::AttributeValue>>& given;
  bool quoted_lines = false;
};

/// Reads CSV or JSON Lines with a column `path`. Errors are Cause::request, and they and the warnings start
/// with the line.
LabelTable read_labels(Source& source, const LabelFormat& format, const policy::Warn& warn);

}  // namespace latcrypt::api::tree
