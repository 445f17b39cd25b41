#pragma once

#include <string>
#include <string_view>

#include "policy/scale.hpp"

namespace latcrypt::policy {

/// A number as a spreadsheet may write it, with a decimal comma or grouped thousands, in its plain spelling.
/// Other text comes back as it is. Throws Cause::request if the cell can mean two numbers.
std::string plain_number(std::string_view cell, char table_separator, const Scale& scale);

}  // namespace latcrypt::policy
