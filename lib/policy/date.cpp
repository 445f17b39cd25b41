#include "policy/date.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <vector>

#include <fmt/core.h>
#include "policy/text.hpp"

namespace latcrypt::policy {
namespace {

constexpr std::size_t kMaxDateBytes = 80;
constexpr std::size_t kYearDigits = 4;
constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyz";
constexpr std::array<std::string_view, 12> kMonths{"january",   "february", "march",    "april",
                                                   "may",       "june",     "july",     "august",
                                                   "september", "october",  "november", "december"};
constexpr std::array<std::string_view, 7> kWeekdays{"monday", "tuesday",  "wednesday", "thursday",
                                                    "friday", "saturday", "sunday"};

[[noreturn]] void refuse_spelling(std::string_view text) {
  const bool serial = text.size() == 5 && text.find_first_not_of(kDigits) == std::string_view::npos;
  refuse(shown(text) + " is not a date such as 2012-01-31" +
         (serial ? "; if it is a spreadsheet's serial number, format its column as dates" : ""));
}

/// Returns the number, from 1, of the name that `word` spells or shortens, or 0 if there is none.
int number_of(std::string_view word, std::span<const std::string_view> names) {
  const auto found = std::ranges::find_if(names, [&](auto name) { return name.starts_with(word); });
  return word.size() < 3 || found == names.end() ? 0 : static_cast<int>(found - names.begin()) + 1;
}

/// Reads a zone such as Z, UTC, +01, +0100 or GMT+1:00, as its lead over UTC. Returns nothing if its numbers
/// are no zone's.
std::optional<std::chrono::minutes> take_zone(std::string_view& text) {
  for (const std::string_view zone : {"z", "utc", "gmt"}) take_prefix(text, zone);
  const int sign = text.starts_with('-') ? -1 : 1;
  if (!take_prefix(text, "+") && !take_prefix(text, "-")) return std::chrono::minutes(0);
  std::string_view rest = take_run(text, "0123456789:");
  const std::string_view hours =
      rest.substr(0, std::min<std::size_t>(rest.find(':'), rest.size() == 3 ? 1 : 2));
  rest.remove_prefix(hours.size());
  take_prefix(rest, ":");
  if (hours.empty() || (!rest.empty() && rest.size() != 2) || small_number(rest) > 59) return std::nullopt;
  return std::chrono::minutes(sign * (60 * small_number(hours) + small_number(rest)));
}

/// Reads what follows the hour: :30, :30:15 or :30:15.5. Returns nothing if no clock shows that.
std::optional<std::chrono::nanoseconds> time_past_hour(std::string_view text) {
  const std::string_view minutes = take_prefix(text, ":") ? take_run(text, kDigits) : "";
  const std::string_view seconds = take_prefix(text, ":") ? take_run(text, kDigits) : "0";
  std::string fraction(take_prefix(text, ".") ? take_run(text, kDigits) : "");
  fraction.resize(9, '0');
  const auto is_within = [](std::string_view digits, int most) {
    return !digits.empty() && digits.size() <= 2 && small_number(digits) <= most;
  };
  if (!text.empty() || !is_within(minutes, 59) || !is_within(seconds, 61)) return std::nullopt;
  return std::chrono::minutes(small_number(minutes)) + std::chrono::seconds(small_number(seconds)) +
         std::chrono::nanoseconds(small_number(fraction));
}

/// Reads a time such as 0:00, 12:00:00 am or 08:30:00.5+01:00.
std::optional<TimeOfDay> read_time(std::string_view text) {
  const std::string_view hour = take_run(text, kDigits);
  const std::string_view rest = take_run(text, "0123456789:.");
  if (hour.empty() || hour.size() > 2 || small_number(hour) > 23 || rest.size() < 2) return std::nullopt;

  text = trim(text);
  const bool morning = take_prefix(text, "am");
  const bool afternoon = take_prefix(text, "pm");
  text = trim(text);
  const auto zone = take_zone(text);
  if (!text.empty()) return std::nullopt;

  const int hours =
      (morning || afternoon ? small_number(hour) % 12 : small_number(hour)) + (afternoon ? 12 : 0);
  TimeOfDay time{.past_midnight = hours != 0 || rest.find_first_of("123456789") != std::string_view::npos};
  if (const auto past_hour = time_past_hour(rest); past_hour && zone) {
    time.clock = std::chrono::hours(hours) + *past_hour;
    time.zone = *zone;
  }
  return time;
}

/// The parts of a date are its runs of digits, and its month if that is a word.
struct Parts {
  std::vector<std::string_view> numbers;
  int named_month = 0;
};

std::optional<Parts> split_date(std::string_view text) {
  Parts parts;
  while (!text.empty()) {
    if (const std::string_view digits = take_run(text, kDigits); !digits.empty()) {
      parts.numbers.push_back(digits);
      for (const std::string_view ordinal : {"st", "nd", "rd", "th"}) take_prefix(text, ordinal);
    } else if (const std::string_view word = take_run(text, kLetters); number_of(word, kWeekdays) == 0) {
      if (parts.named_month != 0 || number_of(word, kMonths) == 0) return std::nullopt;
      parts.named_month = number_of(word, kMonths);
    }
    take_run(text, " -/.,");
  }
  if (parts.numbers.size() == 1 && parts.numbers[0].size() == 8) {
    const std::string_view compact = parts.numbers[0];
    parts.numbers = {compact.substr(0, 4), compact.substr(4, 2), compact.substr(6)};
  }
  return parts;
}

Date make_date(std::string_view text, int year, int month, int day, Period period) {
  const std::chrono::year_month_day made{std::chrono::year(year),
                                         std::chrono::month(static_cast<unsigned>(month)),
                                         std::chrono::day(static_cast<unsigned>(day))};
  if (!made.ok()) refuse(shown(text) + " is not in the calendar");
  return {made, period, {}};
}

/// With dots the day comes first everywhere. With slashes or dashes, countries differ.
Date date_with_year_last(std::string_view text, int year, int first, int second, bool dotted) {
  if (dotted || first > 12) return make_date(text, year, second, first, Period::day);
  const Date month_first = make_date(text, year, first, second, Period::day);
  if (second > 12 || first == second) return month_first;
  refuse(shown(text) + " is ambiguous, as the day or the month may come first; write " +
         write_date(make_date(text, year, second, first, Period::day).day) + " or " +
         write_date(month_first.day));
}

Date date_of(std::string_view text, Parts parts, bool dotted) {
  std::vector<std::string_view>& numbers = parts.numbers;
  const std::size_t count = numbers.size() + (parts.named_month != 0 ? 1 : 0);
  if (numbers.empty() || count > 3) refuse_spelling(text);
  const bool year_first = numbers.front().size() == kYearDigits;
  if (!year_first && numbers.back().size() != kYearDigits) {
    if (count == 3)
      refuse(shown(text) + " is ambiguous without a year of four digits; write it as 2012-01-31");
    refuse_spelling(text);
  }
  const int year = small_number(year_first ? numbers.front() : numbers.back());
  numbers.erase(year_first ? numbers.begin() : numbers.end() - 1);

  std::vector<int> rest;
  if (parts.named_month != 0) rest.push_back(parts.named_month);
  for (const std::string_view digits : numbers) {
    if (digits.size() > 2) refuse_spelling(text);
    rest.push_back(small_number(digits));
  }
  if (rest.empty()) return make_date(text, year, 1, 1, Period::year);
  if (rest.size() == 1) return make_date(text, year, rest[0], 1, Period::month);
  if (year_first || parts.named_month != 0) return make_date(text, year, rest[0], rest[1], Period::day);
  return date_with_year_last(text, year, rest[0], rest[1], dotted);
}

}  // namespace

Date read_date(std::string_view text) {
  if (text.size() > kMaxDateBytes) refuse_spelling(text);
  const std::string lower = ascii_lower(std::string(text));
  std::string_view day = lower;
  std::optional<TimeOfDay> time;
  if (const std::size_t colon = day.find(':'); colon != std::string_view::npos) {
    const std::size_t gap = day.find_last_of(" t", colon);
    if (gap == std::string_view::npos) refuse_spelling(text);
    time = read_time(day.substr(gap + 1));
    if (!time) refuse_spelling(text);
    day = day.substr(0, gap);
  }
  const std::optional<Parts> parts = split_date(day);
  if (!parts) refuse_spelling(text);

  Date date = date_of(text, *parts, std::ranges::count(day, '.') == 2);
  date.time = time;
  return date;
}

std::chrono::sys_time<std::chrono::nanoseconds> read_moment(std::string_view text) {
  // A zone may follow a date that has no time, as in 2024-05-01+02:00. Midnight goes between them.
  std::string_view rest = trim(text);
  std::string spelled;
  for (int part = 0; part < 3; ++part)
    spelled.append(take_run(rest, part == 0 ? "" : "-/")).append(take_run(rest, kDigits));
  const bool zone_only = spelled.find_first_of("-/") == kYearDigits && trim(rest).find_first_of("Z+-") == 0;
  const Date date = read_date(spelled.append(zone_only ? " 0:00" : "").append(rest));
  const TimeOfDay time = date.time.value_or(TimeOfDay{.clock = std::chrono::nanoseconds(0)});
  if (date.period != Period::day || !time.clock) refuse_spelling(text);
  // The clock's nanoseconds reach to 2262.
  const int year{date.day.year()};
  if (year < 1900 || year > 2200) refuse(shown(text) + " is outside the years 1900 to 2200");
  return std::chrono::sys_days(date.day) + *time.clock - time.zone;
}

std::string write_date(std::chrono::year_month_day day) {
  return fmt::format("{:04}-{:02}-{:02}", int{day.year()}, unsigned{day.month()}, unsigned{day.day()});
}

}  // namespace latcrypt::policy
