#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "latcrypt/stream.hpp"
#include "policy/record.hpp"

namespace latcrypt::api {

/// InferenceSettings::state() has these fields.
struct InferenceFields {
  /// Where it is empty, every column that an attribute can hold is taken.
  std::vector<std::string> columns{};
  std::vector<std::string> text_columns{};
  policy::DateOrder order = policy::DateOrder::unknown;
};

}  // namespace latcrypt::api

namespace latcrypt::policy {

inline constexpr std::size_t kMaxInferredColumns = 256;

struct Inference {
  Schema schema;
  std::uint64_t rows = 0;
  /// Each attribute has so many distinct values, a missing one included.
  std::vector<std::size_t> distinct{};
  /// These are the distinct records. Each needs an envelope of its own.
  std::vector<Record> records{};
  /// Otherwise the table had too many distinct values to keep, and the two above are those of its first rows.
  bool counted_all = true;
};

/// Proposes a schema under which every row of a table is a record. It reads the table once, in bounded
/// memory. Errors are Cause::request; the caller adds the name of the file.
Inference infer(Source& table, const api::InferenceFields& settings, const Warn& warn);

}  // namespace latcrypt::policy
