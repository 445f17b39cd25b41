#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "policy/names.hpp"
#include "table/shape.hpp"

// These functions match the names of a table's columns with those of attributes.
namespace latcrypt::policy {

/// Returns the index of the name that a column has.
std::optional<std::size_t> find_column_name(const Names& names, std::string_view field);

/// Returns what is the same in unit_price, Unit Price and unitPrice, and in a name and its garbled encoding.
std::string outline_of(std::string_view name);

/// Describes a header that has every name that is `needed`, and at least one. The names must outlive the
/// result.
table::NamedColumns named_columns(const Names& names, const std::vector<bool>& needed);

/// Throws Cause::request, for an attribute that has no column. `hint` ends the message.
[[noreturn]] void refuse_header(const table::Row& header, const std::string& name, const std::string& hint);

}  // namespace latcrypt::policy
