#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

namespace latcrypt::policy {

enum class Period : std::uint8_t { day, month, year };

struct Date {
  /// For a text that names only a month or a year, its first day.
  std::chrono::year_month_day day{};
  Period period = Period::day;
  bool past_midnight = false;
};

/// Reads the spellings of a date that can mean only one day. A time zone does not move the day.
/// Throws Cause::request.
Date read_date(std::string_view text);

/// As YYYY-MM-DD.
std::string write_date(std::chrono::year_month_day day);

}  // namespace latcrypt::policy
