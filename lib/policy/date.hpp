#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace latcrypt::policy {

enum class Period : std::uint8_t { day, month, year };

struct TimeOfDay {
  bool past_midnight = false;
  /// A time such as 10:75 has no reading on the clock, but still lies within its day.
  std::optional<std::chrono::nanoseconds> clock{};
  /// The zone is so far ahead of UTC.
  std::chrono::minutes zone{};
};

struct Date {
  /// A text that names only a month or a year gives its first day.
  std::chrono::year_month_day day{};
  Period period = Period::day;
  std::optional<TimeOfDay> time;

  [[nodiscard]] bool past_midnight() const { return time && time->past_midnight; }
};

/// Reads the spellings of a date that can mean only one day. A time zone does not move the day.
/// Throws Cause::request.
Date read_date(std::string_view text);

/// Reads a day, with or without a time. Without a zone it is in UTC. Throws Cause::request.
std::chrono::sys_time<std::chrono::nanoseconds> read_moment(std::string_view text);

/// Writes YYYY-MM-DD.
std::string write_date(std::chrono::year_month_day day);

}  // namespace latcrypt::policy
