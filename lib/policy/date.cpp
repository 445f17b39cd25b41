#include "policy/date.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <vector>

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

/// From 1, of the name that `word` spells or shortens; 0 if there is none.
int number_of(std::string_view word, std::span<const std::string_view> names) {
  const auto found = std::ranges::find_if(names, [&](auto name) { return name.starts_with(word); });
  return word.size() < 3 || found == names.end() ? 0 : static_cast<int>(found - names.begin()) + 1;
}

/// Whether a time such as 0:00, 12:00:00 am or 08:30:00.5+01:00 is past midnight; nothing if it is no time.
std::optional<bool> is_past_midnight(std::string_view time) {
  const std::string_view hour = take_run(time, kDigits);
  const std::string_view rest = take_run(time, "0123456789:.");
  if (hour.empty() || hour.size() > 2 || small_number(hour) > 23 || rest.size() < 3) return std::nullopt;

  time = trim(time);
  const bool morning = take_prefix(time, "am");
  const bool afternoon = take_prefix(time, "pm");
  time = trim(time);
  for (const std::string_view zone : {"z", "utc", "gmt"}) take_prefix(time, zone);
  if (take_prefix(time, "+") || take_prefix(time, "-")) take_run(time, "0123456789:");
  if (!time.empty()) return std::nullopt;

  const int hours = morning ? small_number(hour) % 12 : small_number(hour);
  return afternoon || hours != 0 || rest.find_first_of("123456789") != std::string_view::npos;
}

/// The runs of digits in a date, and its month if that is a word.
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
  return {made, period};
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

std::string padded(unsigned number, std::size_t width) {
  const std::string digits = std::to_string(number);
  return std::string(width - digits.size(), '0') + digits;
}

}  // namespace

Date read_date(std::string_view text) {
  if (text.size() > kMaxDateBytes) refuse_spelling(text);
  const std::string lower = ascii_lower(std::string(text));
  std::string_view day = lower;
  std::optional<bool> past_midnight = false;
  if (const std::size_t colon = day.find(':'); colon != std::string_view::npos) {
    const std::size_t gap = day.find_last_of(" t", colon);
    if (gap == std::string_view::npos) refuse_spelling(text);
    past_midnight = is_past_midnight(day.substr(gap + 1));
    day = day.substr(0, gap);
  }
  const std::optional<Parts> parts = split_date(day);
  if (!parts || !past_midnight) refuse_spelling(text);

  Date date = date_of(text, *parts, std::ranges::count(day, '.') == 2);
  date.past_midnight = *past_midnight;
  return date;
}

std::string write_date(std::chrono::year_month_day day) {
  return padded(static_cast<unsigned>(int{day.year()}), kYearDigits) + "-" +
         padded(unsigned{day.month()}, 2) + "-" + padded(unsigned{day.day()}, 2);
}

}  // namespace latcrypt::policy
