#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "latcrypt/context.hpp"
#include "latcrypt/export.hpp"
#include "latcrypt/handle.hpp"
#include "latcrypt/inspect.hpp"
#include "latcrypt/policy.hpp"
#include "latcrypt/stream.hpp"

namespace latcrypt {

namespace api {
struct InferenceFields;
}  // namespace api

/// These settings guide infer_schema(). A copy does not change with its original.
class LATCRYPT_API InferenceSettings : public Handle<api::InferenceFields> {
 public:
  InferenceSettings();

  /// These columns become the attributes, in this order. Otherwise every column that can be one does.
  InferenceSettings& columns(std::vector<std::string> names);
  /// These columns become attributes of the type text or tags, however few their values.
  InferenceSettings& text_columns(std::vector<std::string> names);
  /// "dmy" or "mdy" says how to read 01/02/2012. Throws Cause::request for any other.
  InferenceSettings& date_order(std::string_view order);
};

struct InferredSchema {
  Schema schema;
  /// Has `rows`; `columns`, each with `name`, `type`, `bits` and `distinct`; `envelopes`, the number of
  /// distinct records; and for each of the key-policy `schemes`, `envelope_bytes` on average and
  /// `sealed_bytes`, which is the table's size and that of all its envelopes, or else why the scheme has
  /// `refused` the schema. Unless `counted_all`, the counts and sizes are lower bounds.
  Report report;
};

/// Proposes a schema, with room to grow, under which every row of a CSV or JSON Lines table is a record. It
/// reads the table once, in bounded memory, and logs the columns that it leaves out. Throws Cause::request
/// for an ambiguous value.
LATCRYPT_API InferredSchema infer_schema(Context& context, const InferenceSettings& settings, Source& table);

}  // namespace latcrypt
