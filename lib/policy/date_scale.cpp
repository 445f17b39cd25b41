#include <algorithm>
#include <array>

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
  if (found == kPeriods.end()) refuse("the \"step\" of a date is day, month or year, not " + shown(text));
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

class DateScale final : public Scale {
 public:
  DateScale(Day min, Day max, Period step)
      : Scale({write_date(min), write_date(max), name_of(step), steps_between(min, max, step)}),
        min_(min),
        max_(max),
        step_(step) {}

  [[nodiscard]] Place locate(std::string_view text) const override {
    const Date date = read_date(text);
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

  [[nodiscard]] std::string value(std::uint64_t code) const override {
    return write_date(advance(min_, code, step_));
  }

 private:
  Day min_;
  Day max_;
  Period step_;
};

}  // namespace

std::shared_ptr<const Scale> date_scale(std::string_view min, std::string_view max, std::string_view step) {
  const Period period = read_period(step);
  const Date first = read_date(min);
  const Date end = read_date(max);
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
  return std::make_shared<DateScale>(first.day, last, period);
}

}  // namespace latcrypt::policy
