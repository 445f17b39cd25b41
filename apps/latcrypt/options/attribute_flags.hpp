#pragma once

#include "command.hpp"
#include "latcrypt/policy.hpp"
#include "session.hpp"

/// How schemas, policies and attributes reach the command line, whatever the scheme.
namespace latcrypt::cli {

inline constexpr Flag kSchema{"--schema", "FILE", "The attributes' names and types, as JSON"};
inline constexpr Flag kBools{"--attributes", "A,B,...", "In place of a schema: these attributes, all bools",
                             true};
inline constexpr Flag kExtend{"--extend", "FILE",
                              "Add the schema's new values to this authority; give its newest master key"};
inline constexpr Flag kPolicy{"--policy", "TEXT", "The policy"};
inline constexpr Flag kPolicyFile{"--policy-file", "FILE", "Read the policy from a file"};
inline constexpr Flag kGrant{"--grant", "NAME", "Also admit what this restricted attribute marks. Repeats",
                             true};
inline constexpr Flag kAttribute{"-A,--attribute", "NAME=VALUE",
                                 "An attribute; a bare NAME is a true bool. Repeats", true};

/// Returns the names of a list such as "a, b".
std::vector<std::string> split_at_commas(std::string_view list);
/// The same for a table's columns, whose names may be quoted as in CSV.
std::vector<std::string> split_column_names(std::string_view list);
/// Reads the schema that --schema or --attributes gives.
Schema read_schema(Session& session);
/// Prints the policy's warnings, and returns it.
Policy warned_of(Policy policy);
/// Reads the policy that --policy or --policy-file gives.
Policy read_policy(Session& session, const Schema& schema);
/// Prints a note for each part of the policy that may not mean what its writer expects.
void show_notes(const Policy& policy);

}  // namespace latcrypt::cli
