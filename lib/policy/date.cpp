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
  const bool serial = text.substr(0, text.find('.')).size() == 5 &&
                      text.find_first_not_of("0123456789.") == std::string_view::npos;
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
  std::string fraction(take_prefix(text, ".") || take_prefix(text, ",") ? take_run(text, kDigits) : "");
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
  const std::string_view rest = take_run(text, "0123456789:.,");
  if (hour.empty() || hour.size() > 2 || small_number(hour) > 23 || rest.size() < 2) return std::nullopt;

  text = trim(text);
  const bool morning = take_prefix(text, "am");
  const bool afternoon = take_prefix(text, "pm");
  text = trim(text);
  const std::size_t before_zone = text.size();
  const auto zone = take_zone(text);
  const bool has_zone = text.size() < before_zone;
  // The zone's name may follow its numbers, or stand alone.
  text = trim(text);
  const bool is_name = text.size() >= 3 && text.size() <= 5 &&
                       text.find_first_not_of(kLetters) == std::string_view::npos &&
                       (text.ends_with('t') || text == "utc" || text == "msk");
  if (!text.empty() && !is_name) return std::nullopt;

  const int hours =
      (morning || afternoon ? small_number(hour) % 12 : small_number(hour)) + (afternoon ? 12 : 0);
  TimeOfDay time{.past_midnight = hours != 0 || rest.find_first_of("123456789") != std::string_view::npos};
  time.named_zone = is_name && !has_zone;
  if (const auto past_hour = time_past_hour(rest); past_hour && zone && !time.named_zone) {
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
    if (count == 2 && parts.named_month != 0) refuse(shown(text) + " has no year of four digits");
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

std::string_view digits_at(std::string_view text, std::size_t offset) {
  text.remove_prefix(std::min(offset, text.size()));
  return take_run(text, kDigits);
}

/// Reads the seconds, or the thousandths, millionths or billionths of one, since 1970. A count that starts
/// with 1 lies in the years 2001 to 2033, and is no date of the form 2024040210.
std::optional<Date> read_unix_time(std::string_view text) {
  constexpr std::size_t kSecondsDigits = 10;
  const std::string_view whole = take_run(text, kDigits);
  if (!whole.starts_with('1') || whole.size() < kSecondsDigits || whole.size() % 3 != 1 || whole.size() > 19)
    return std::nullopt;
  std::string fraction(whole.substr(kSecondsDigits));
  if (take_prefix(text, ".")) fraction += take_run(text, kDigits);
  if (!text.empty()) return std::nullopt;
  fraction.resize(9, '0');
  const std::chrono::seconds seconds(1'000'000'000 + small_number(whole.substr(1, 9)));
  const auto day = std::chrono::floor<std::chrono::days>(seconds);
  const std::chrono::nanoseconds clock = seconds - day + std::chrono::nanoseconds(small_number(fraction));
  return Date{std::chrono::sys_days(day), Period::day, TimeOfDay{clock.count() != 0, clock}};
}

/// Rewrites the time stamps of common logs as a date, a space and a time.
std::string plain_stamp(std::string text) {
  if (text.starts_with('[') && text.ends_with(']')) text = text.substr(1, text.size() - 2);
  // JavaScript ends with the zone's name in parentheses.
  if (text.ends_with(')') && text.find(" gmt") != std::string::npos) text = text.substr(0, text.find(" ("));
  // ISO 8601's basic format reads 20240402T101500Z.
  if (const std::size_t size = digits_at(text, 9).size();
      digits_at(text, 0).size() == 8 && text[8] == 't' && (size == 4 || size == 6)) {
    if (size == 6) text.insert(13, ":");
    text.insert(11, ":");
  }
  const std::size_t colon = text.find(':');
  if (colon == std::string::npos) return text;
  // The Common Log Format reads 02/Apr/2024:10:15:00.
  if (colon > kYearDigits && text[colon - kYearDigits - 1] == '/' &&
      digits_at(text, colon - kYearDigits).size() == kYearDigits) {
    text[colon] = ' ';
    return text;
  }
  // ctime() puts the year after the time.
  const std::size_t gap = text.rfind(' ', colon);
  for (std::size_t at = text.find(' ', colon); gap != std::string::npos && at != std::string::npos;
       at = text.find(' ', at + 1)) {
    if (digits_at(text, at + 1).size() != kYearDigits) continue;
    const std::string year = text.substr(at, kYearDigits + 1);
    return text.erase(at, year.size()).insert(gap, year);
  }
  return text;
}

/// Rewrites what strptime() reads as a numeric date and time. Its fields may be padded with spaces, as by
/// `date +%FT%k:%M`, and the hour may follow the day directly.
std::string plain_moment(std::string_view text) {
  std::string_view rest = text;
  std::string plain;
  for (const std::size_t most : {kYearDigits, std::size_t{2}, std::size_t{2}}) {
    if (!plain.empty() && !take_prefix(rest, "-") && !take_prefix(rest, "/")) return std::string(text);
    rest = trim(rest);
    const std::string_view digits = digits_at(rest, 0).substr(0, most);
    if (digits.size() < (plain.empty() ? kYearDigits : 1)) return std::string(text);
    plain.append(plain.empty() ? "" : "-").append(digits);
    rest.remove_prefix(digits.size());
  }
  // A zone or a fraction of a second may follow a date that has no time, as in 2024-05-01+02:00.
  if (trim(rest).find_first_of("Z+-.") == 0) return plain.append(" 0:00").append(rest);
  take_prefix(rest, "T");
  plain += ' ';
  for (const char c : rest) {
    if (c != ' ' || plain.back() != ':') plain += c;
  }
  return plain;
}

}  // namespace

std::string_view name_of(DateOrder order) { return order == DateOrder::dmy ? "dmy" : "mdy"; }

DateOrder read_date_order(std::string_view text) {
  for (const DateOrder order : {DateOrder::dmy, DateOrder::mdy}) {
    if (ascii_lower(std::string(text)) == name_of(order)) return order;
  }
  refuse("the order of a date is dmy or mdy, not " + shown(text));
}

DateOrder YearLast::shown_order() const {
  if (dotted || year.size() != kYearDigits || std::max(first, second) > 31 || (first > 12) == (second > 12))
    return DateOrder::unknown;
  return first > 12 ? DateOrder::dmy : DateOrder::mdy;
}

bool YearLast::is_ambiguous() const {
  return !dotted && year.size() == kYearDigits && first <= 12 && second <= 12 && first != second;
}

std::string YearLast::read_as(DateOrder order) const {
  const bool day_first = order == DateOrder::dmy;
  return fmt::format("{}-{:02}-{:02}{}", year, day_first ? second : first, day_first ? first : second, rest);
}

std::optional<YearLast> split_year_last(std::string_view text) {
  if (text.size() > kMaxDateBytes) return std::nullopt;
  const std::string_view lead = text.substr(0, text.find_first_of(kDigits));
  const std::string weekday = ascii_lower(std::string(lead.substr(0, lead.find_first_of(" ,."))));
  if (!lead.empty() && number_of(weekday, kWeekdays) == 0) return std::nullopt;
  if (lead.find_first_not_of(" ,.", weekday.size()) != std::string_view::npos) return std::nullopt;
  text.remove_prefix(lead.size());
  const std::string_view first = take_run(text, kDigits);
  const std::string_view mark = take_run(text, "-/.");
  const std::string_view second = take_run(text, kDigits);
  if (mark.size() != 1 || !take_prefix(text, mark) || first.size() > 2 || second.empty() || second.size() > 2)
    return std::nullopt;
  const std::string_view year = take_run(text, kDigits);
  if (year.size() != kYearDigits && year.size() != 2) return std::nullopt;
  return YearLast{small_number(first), small_number(second), year, mark == ".", text};
}

Date read_date(std::string_view text) {
  if (text.size() > kMaxDateBytes) refuse_spelling(text);
  if (const std::optional<Date> date = read_unix_time(text)) return *date;
  const std::string lower = plain_stamp(ascii_lower(std::string(text)));
  std::string_view day = lower;
  std::optional<TimeOfDay> time;
  if (const std::size_t colon = day.find(':'); colon != std::string_view::npos) {
    const std::size_t gap = day.find_last_of(" t_", colon);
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
  const Date date = read_date(plain_moment(trim(text)));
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
