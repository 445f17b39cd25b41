#pragma once

#include <optional>
#include <string>
#include <vector>

#include "command.hpp"
#include "options/arguments.hpp"

namespace latcrypt::cli {

/// Reads the words that follow the verb. Returns nothing if they ask for help.
std::optional<Arguments> parse(const Command& command, const std::vector<std::string>& words);

std::string help(const Command& command);

}  // namespace latcrypt::cli
