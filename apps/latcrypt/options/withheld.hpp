#pragma once

#include <string>
#include <vector>

#include "command.hpp"

/// Messages end up in logs, so none may repeat a secret that was typed in the wrong place.
namespace latcrypt::cli {

/// Returns true for an argument that is long or has several lines, unless it is a file's name.
bool is_withheld(const std::string& argument);

/// Keeps those arguments, and the login in any URL, out of every message from now on.
void withhold_from_messages(const std::vector<std::string>& words);

/// Refuses a word that holds a key or another armored file, as "$(cat me.key)" does.
void refuse_pasted_keys(const Command& command, const std::vector<std::string>& words);

}  // namespace latcrypt::cli
