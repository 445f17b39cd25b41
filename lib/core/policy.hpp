#pragma once

#include <string>

#include "file/container.hpp"
#include "latcrypt/policy.hpp"
#include "policy/policy.hpp"

namespace latcrypt::api {

class Engine;

struct SchemaState {
  policy::Schema schema;
  std::string canonical;
};

struct PolicyState {
  Schema schema;
  policy::Policy policy;
  /// A key for this policy is not kept from these restricted attributes.
  std::vector<std::string> grants = {};
};

/// The section "schema" of a key file.
void write_schema(file::Writer& writer, const Schema& schema);
Schema read_schema(file::Reader& reader);

/// Throws Cause::request unless the policy was parsed over this schema.
const policy::Policy& compiled_over(const Schema& schema, const Policy& policy);

/// Returns `next` as the extension of `old` that it is, where attributes may be appended. Throws
/// Cause::request if it is none.
Schema appended(const Schema& old, const Schema& next);
/// Throws Reason::late_restriction if the extension `next` restricts an attribute that `old` does not.
void refuse_new_restriction(const Schema& old, const Schema& next);

/// Returns what a key for this policy holds: the policy with `and not NAME` for each restricted attribute
/// that it was not granted. A second call adds nothing. Throws Cause::request if the result can never hold.
Policy restricted(const Policy& policy);

/// Both read attributes as they were typed, and log what may be a mistake. The second refuses a schema with
/// texts.
policy::Record read_record(const Engine& engine, const policy::Schema& schema,
                           const std::vector<std::string>& attributes);
policy::WireValues encode_record(const Engine& engine, const policy::Schema& schema,
                                 const std::vector<std::string>& attributes);

/// For reports: each attribute's type and range, and each attribute's value in a record.
file::Value describe_schema(const Schema& schema);
file::Value describe_record(const Schema& schema, ByteView wires);
/// The record may be of an older or a newer extension of the schema. What only one of them has is left out.
file::Value describe_record(const Schema& schema, const policy::Record& record);

}  // namespace latcrypt::api
