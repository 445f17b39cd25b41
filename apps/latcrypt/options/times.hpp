#pragma once

#include <chrono>
#include <optional>
#include <string>

namespace latcrypt::cli {

/// Reads a duration such as 90s, 15m, 2h, 30d, 4w or 1h30m, of at most 100 years.
std::optional<std::chrono::seconds> read_duration(const std::string& text);

/// Reads a duration before now, or a date with or without a time. Without a zone it is in UTC.
std::optional<std::chrono::system_clock::time_point> read_moment(const std::string& text);

}  // namespace latcrypt::cli
