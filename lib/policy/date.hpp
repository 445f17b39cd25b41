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
  /// The zone has only a name such as CST, which stands for several.
  bool named_zone = false;
};

struct Date {
  /// A text that names only a month or a year gives its first day.
  std::chrono::year_month_day day{};
  Period period = Period::day;
  std::optional<TimeOfDay> time;

  [[nodiscard]] bool past_midnight() const { return time && time->past_midnight; }
};

/// A date such as 01/02/2012 has its day or its month first.
enum class DateOrder : std::uint8_t { unknown, dmy, mdy };

/// Returns the name that a schema gives a known order.
std::string_view name_of(DateOrder order);
/// Throws Cause::request unless the text is such a name.
DateOrder read_date_order(std::string_view text);

/// This is a date of three numbers with the year last. It refers to its text.
struct YearLast {
  int first = 0;
  int second = 0;
  /// The year has four digits, or two.
  std::string_view year;
  /// With dots the day comes first everywhere.
  bool dotted = false;
  /// A time may follow.
  std::string_view rest;

  /// Returns the order of a date that has only one reading, as 3/25/2024 does.
  [[nodiscard]] DateOrder shown_order() const;
  [[nodiscard]] bool is_ambiguous() const;
  /// Spells it with the year first.
  [[nodiscard]] std::string read_as(DateOrder order) const;
};

std::optional<YearLast> split_year_last(std::string_view text);

/// Reads the spellings of a date that can mean only one day. A time zone does not move the day.
/// Throws Cause::request.
Date read_date(std::string_view text);

/// Reads a day, with or without a time. Without a zone it is in UTC. Throws Cause::request.
std::chrono::sys_time<std::chrono::nanoseconds> read_moment(std::string_view text);

/// Writes YYYY-MM-DD.
std::string write_date(std::chrono::year_month_day day);

}  // namespace latcrypt::policy
