#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "policy/attribute.hpp"
#include "policy/json.hpp"

namespace latcrypt::policy {

/// Returns the canonical form of an attribute's name. Throws Cause::request if it cannot be one.
std::string attribute_name(std::string_view text);

/// These read the two halves of a schema's `source`: its list of declarations, and each of them, not yet
/// placed on wires. Both throw Cause::request, with the line and column.
std::vector<Json> read_declarations(std::string_view source);
Attribute read_attribute(std::string_view source, const Json& declaration);

}  // namespace latcrypt::policy
