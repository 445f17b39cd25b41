#include <algorithm>
#include <array>
#include <utility>

#include <fmt/core.h>
#include "policy/date.hpp"
#include "policy/scale.hpp"
#include "policy/text.hpp"

namespace latcrypt::policy {
namespace {

using Day = std::chrono::year_month_day;

constexpr std::array<std::string_view, 3> kPeriods{"day", "month", "year"};

std::string name_of(Period period) { return std::string(kPeriods[static_cast<std::size_t>(period)]); }

Period read_period(std::string_view text) {
  const auto* found = std::ranges::find(kPeriods, ascii_lower(std::string(text)));
  if (found == kPeriods.end())
    refuse("the \"step\" of a date is second, minute, hour, day, month or year, not " + shown(text));
  return static_cast<Period>(found - kPeriods.begin());
}

/// Counts the steps from the period of `from` to that of `to`, which is no earlier.
std::uint64_t steps_between(Day from, Day to, Period step) {
  using std::chrono::sys_days;
  if (step == Period::day) return static_cast<std::uint64_t>((sys_days(to) - sys_days(from)).count());
  if (step == Period::year) return static_cast<std::uint64_t>((to.year() - from.year()).count());
  return static_cast<std::uint64_t>((to.year() / to.month() - from.year() / from.month()).count());
}

Day advance(Day from, std::uint64_t steps, Period step) {
  const auto count = static_cast<int>(steps);
  if (step == Period::day) return std::chrono::sys_days(from) + std::chrono::days(count);
  return step == Period::month ? from + std::chrono::months(count) : from + std::chrono::years(count);
}

Day last_day_of(const Date& date) {
  return std::chrono::sys_days(advance(date.day, 1, date.period)) - std::chrono::days(1);
}

/// A known order settles which number is the day. A year of two digits then lies in the century from
/// `first_year`.
Date read_in_order(std::string_view text, DateOrder order, std::optional<int> first_year = {}) {
  std::optional<YearLast> date = split_year_last(text);
  if (!date || order == DateOrder::unknown || (date->year.size() == 2 && !first_year)) return read_date(text);
  if ((order == DateOrder::dmy ? date->second : date->first) > 12)
    refuse(fmt::format(R"({} does not follow the schema's "order", {})", shown(text), name_of(order)));
  std::string year(date->year);
  if (year.size() == 2) {
    const int first = first_year.value_or(0);
    year = fmt::format("{:04}", first + (small_number(year) + 100 - first % 100) % 100);
  }
  date->year = year;
  return read_date(date->read_as(order));
}

/// The scales of dates and of times read their text alike.
class CalendarScale : public Scale {
 public:
  CalendarScale(Range range, DateOrder order, Day min, Day max) : Scale(std::move(range)), order_(order) {
    const int first{min.year()};
    const int last{max.year()};
    if (last - first < 99) first_year_ = std::max(0, (first + last) / 2 - 49);
  }

  [[nodiscard]] Place locate(std::string_view text) const final {
    const std::optional<YearLast> date = split_year_last(text);
    if (order_ != DateOrder::unknown || !date || !date->is_ambiguous())
      return place_of(text, read_in_order(text, order_, first_year_));
    Place one = place_of(text, read_in_order(text, DateOrder::dmy));
    const Place other = place_of(text, read_in_order(text, DateOrder::mdy));
    if (one.code == other.code && one.exact == other.exact && one.below == other.below &&
        one.above == other.above)
      return one;
    refuse(
        fmt::format(R"({} is ambiguous, as the day or the month may come first; write {} or {}, or give the )"
                    R"(attribute an "order" of "dmy" or "mdy" in the schema)",
                    shown(text), one.text, other.text));
  }

 private:
  [[nodiscard]] virtual Place place_of(std::string_view text, const Date& date) const = 0;

  DateOrder order_;
  std::optional<int> first_year_;
};

class DateScale final : public CalendarScale {
 public:
  DateScale(Day min, Day max, Period step, DateOrder order)
      : CalendarScale({write_date(min), write_date(max), name_of(step), steps_between(min, max, step)}, order,
                      min, max),
        min_(min),
        max_(max),
        step_(step) {}

  [[nodiscard]] std::string value(std::uint64_t code) const override {
    return write_date(advance(min_, code, step_));
  }

 private:
  [[nodiscard]] Place place_of(std::string_view text, const Date& date) const override {
    if (date.period > step_) {
      refuse(shown(text) + " is a whole " + name_of(date.period) + "; write a date such as " +
             write_date(date.day));
    }
    const std::uint64_t code = steps_between(min_, std::clamp(date.day, min_, max_), step_);
    return {.below = (date.day < min_),
            .above = (date.day > max_),
            .code = code,
            .exact = !date.past_midnight() && advance(min_, code, step_) == date.day,
            .text = write_date(date.day),
            .has_time = date.time.has_value(),
            .past_midnight = date.past_midnight()};
  }

  Day min_;
  Day max_;
  Period step_;
};

using Second = std::chrono::sys_seconds;
using TimeStep = std::pair<std::string_view, std::chrono::seconds>;

constexpr std::array<TimeStep, 3> kTimeSteps{{{"hour", std::chrono::hours(1)},
                                              {"minute", std::chrono::minutes(1)},
                                              {"second", std::chrono::seconds(1)}}};

Day day_of(Second time) { return std::chrono::floor<std::chrono::days>(time); }

std::string write_time(Second time, std::chrono::nanoseconds fraction = {}) {
  const auto seconds = (time - std::chrono::sys_days(day_of(time))).count();
  std::string digits = fmt::format(".{:09}", fraction.count());
  digits.erase(digits.find_last_not_of("0.") + 1);
  return fmt::format("{}T{:02}:{:02}:{:02}{}Z", write_date(day_of(time)), seconds / 3600, seconds / 60 % 60,
                     seconds % 60, digits);
}

/// Returns the second in UTC, and the fraction past it.
std::pair<Second, std::chrono::nanoseconds> instant_of(std::string_view text, const Date& date) {
  const TimeOfDay time = date.time.value_or(TimeOfDay{.clock = std::chrono::nanoseconds(0)});
  if (time.named_zone)
    refuse(shown(text) + " names its zone, which is ambiguous; write the offset, as in +01:00, or UTC");
  if (!time.clock) refuse(shown(text) + " has a time that no clock shows");
  const auto whole = std::chrono::floor<std::chrono::seconds>(*time.clock);
  return {std::chrono::sys_days(date.day) + whole - time.zone, *time.clock - whole};
}

class TimeScale final : public CalendarScale {
 public:
  TimeScale(Second min, Second max, const TimeStep& step, DateOrder order)
      : CalendarScale({write_time(min), write_time(max), std::string(step.first),
                       static_cast<std::uint64_t>((max - min) / step.second)},
                      order, day_of(min), day_of(max)),
        min_(min),
        max_(max),
        step_(step.second) {}

  [[nodiscard]] bool has_hours() const override { return true; }
  [[nodiscard]] std::string value(std::uint64_t code) const override {
    return write_time(min_ + step_ * static_cast<std::int64_t>(code));
  }

 private:
  [[nodiscard]] Place place_of(std::string_view text, const Date& date) const override {
    const auto [time, fraction] = instant_of(text, date);
    if (date.period != Period::day)
      refuse(shown(text) + " is a whole " + name_of(date.period) + "; write a time such as " +
             write_time(time));
    const std::int64_t code = (std::clamp(time, min_, max_) - min_) / step_;
    return {.below = (time < min_),
            .above = (time > max_),
            .code = static_cast<std::uint64_t>(code),
            .exact = fraction.count() == 0 && min_ + step_ * code == time,
            .text = write_time(time, fraction),
            .has_time = date.time.has_value()};
  }

  Second min_;
  Second max_;
  std::chrono::seconds step_;
};

std::shared_ptr<const Scale> time_scale(std::string_view min, std::string_view max, const TimeStep& step,
                                        DateOrder order) {
  const auto [first, fraction] = instant_of(min, read_in_order(min, order));
  const Date end = read_in_order(max, order);
  const Second last = end.time ? instant_of(max, end).first
                               : std::chrono::sys_days(last_day_of(end)) + std::chrono::seconds(86399);
  if (fraction.count() != 0 || (first.time_since_epoch() % step.second).count() != 0)
    refuse(fmt::format(R"("min" must be a whole {} in UTC)", step.first));
  if (first > last) refuse("\"min\" is after \"max\"");
  if (int{day_of(first).year()} < 0 || int{day_of(last).year()} > 9999)
    refuse("its years must be from 0 to 9999");
  return std::make_shared<TimeScale>(first, last, step, order);
}

}  // namespace

std::shared_ptr<const Scale> date_scale(std::string_view min, std::string_view max, std::string_view step,
                                        DateOrder order) {
  for (const TimeStep& each : kTimeSteps) {
    if (ascii_lower(std::string(step)) == each.first) return time_scale(min, max, each, order);
  }
  const Period period = read_period(step);
  const Date first = read_in_order(min, order);
  const Date end = read_in_order(max, order);
  const Day last = last_day_of(end);
  // The range takes in all of its last day, so a time within that day would promise a bound that is not kept.
  if (end.time && end.past_midnight() && end.time->clock < std::chrono::days(1) - std::chrono::minutes(1))
    refuse("a date has no hours, so write \"max\" without a time, as " + write_date(last));
  const bool starts_month = period == Period::day || first.day.day() == std::chrono::day(1);
  const bool starts_year = period != Period::year || first.day.month() == std::chrono::January;
  if (first.past_midnight() || !starts_month || !starts_year) {
    refuse("\"min\" must be the start of a " + name_of(period));
  }
  if (first.day > last) refuse("\"min\" is after \"max\"");
  return std::make_shared<DateScale>(first.day, last, period, order);
}

}  // namespace latcrypt::policy
