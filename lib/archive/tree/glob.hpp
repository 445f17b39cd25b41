#pragma once

#include <string_view>

namespace latcrypt::api::tree {

inline constexpr std::string_view kWildcards = "*?[";

/// Matches one name against `*`, `?`, `[a-z]` and `[!a-z]`. Unlike fnmatch(), it takes UTF-8 characters
/// whatever the locale. A leading dot is not special, and nothing escapes: `[*]` is a star.
bool glob_matches(std::string_view pattern, std::string_view name);

}  // namespace latcrypt::api::tree
