#include "policy/column_profile.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <utility>

#include <fmt/core.h>
#include "policy/text.hpp"

namespace latcrypt::policy {
namespace {

constexpr std::ptrdiff_t kMaxInferredPlaces = 6;
/// A column with more words than these among its numbers or dates is meant to hold words.
constexpr std::size_t kMaxStrays = 8;
constexpr int kYearsToGrow = 10;
constexpr std::array<std::string_view, 5> kInferredSteps{"month", "day", "hour", "minute", "second"};
/// The levels of common loggers rise in this order.
constexpr std::array<std::string_view, 9> kSeverities{"trace",   "debug", "info",     "notice", "warn",
                                                      "warning", "error", "critical", "fatal"};

/// Returns the first of 1, 2, 5, 10, ... times 10^-places that is at least twice the size.
double round_bound(double size, std::ptrdiff_t places) {
  for (double power = std::pow(10.0, static_cast<double>(-places));; power *= 10) {
    for (const double digit : {1.0, 2.0, 5.0}) {
      if (digit * power >= 2 * size) return digit * power;
    }
  }
}

/// Only the column's name tells 1712052900 from any other number.
bool names_time(const std::string& name) {
  const std::string lower = ascii_lower(name);
  return lower == "ts" || lower == "time" || lower.ends_with("timestamp") || lower.ends_with("_at");
}

std::string quoted_list(std::vector<std::string> words) {
  for (std::string& word : words) word = in_quotes(word);
  return "[" + join(words, ",") + "]";
}

std::vector<std::string> spellings(const std::map<std::string, std::string>& words) {
  std::vector<std::string> list;
  list.reserve(words.size());
  for (const auto& [folded, word] : words) list.push_back(word);
  return list;
}

/// Returns nothing unless the words are levels of a log. An ordered enum grows only at its top, so the usual
/// levels are listed even where the table lacks them.
std::vector<std::string> severities_of(const std::map<std::string, std::string>& words) {
  std::vector<std::string> levels;
  std::size_t found = 0;
  for (const std::string_view level : kSeverities) {
    if (const auto word = words.find(std::string(level)); word != words.end()) {
      levels.push_back(word->second);
      ++found;
    } else if (level == "debug" || level == "info" || level == "error" ||
               (level == "warn" && !words.contains("warning"))) {
      levels.emplace_back(level);
    }
  }
  return found > 1 && found == words.size() ? levels : std::vector<std::string>();
}

}  // namespace

ColumnProfile::ColumnProfile(std::string name, char separator, DateOrder order)
    : name_(std::move(name)), numbers_(separator), order_(order) {}

void ColumnProfile::add(const Cell& cell) {
  if (cell.kind == Cell::Kind::nested) obstacle_ = "it holds objects, or arrays of more than single values";
  if (cell.kind == Cell::Kind::list) {
    has_values_ = has_lists_ = true;
    for (const std::string& item : cell.items) add_word(members_, item);
    return;
  }
  const std::string_view text = trim(cell.text);
  if (text.empty()) return add_gap();
  add_word(words_, text);
  has_semicolons_ |= text.find(';') != std::string_view::npos;
  for (std::string_view rest = text; !rest.empty() && members_.size() <= kMaxInferredMembers;
       take_run(rest, ";")) {
    const std::string_view member = rest.substr(0, rest.find(';'));
    add_word(members_, member);
    rest.remove_prefix(member.size());
  }
  if (marks_missing(text)) {
    has_marks_ = true;
    return;
  }

  has_values_ = true;
  const std::optional<bool> truth = is_bool_ ? read_bool(text) : std::nullopt;
  is_bool_ = truth.has_value();
  has_true_ |= truth == true;
  has_false_ |= truth == false;
  has_bool_word_ |= text.size() > 3;
  if (is_number_) add_number(text, cell.kind == Cell::Kind::number);
  if (is_date_) add_date(text);
  if (strays_ <= kMaxStrays) count_stray(text);
}

void ColumnProfile::count_stray(std::string_view text) {
  const std::optional<YearLast> date = is_date_ ? std::nullopt : split_year_last(text);
  if (date && !date->dotted && date->year.size() == 2 && !short_year_) short_year_ = text;
  try {
    if (!is_number_ && !is_date_ && !date && !table::is_number(text)) static_cast<void>(read_date(text));
    ++scaled_;
  } catch (const Error&) {
    if (strays_++ == 0) first_stray_ = text;
  }
}

std::optional<std::string> ColumnProfile::warning() const {
  if (short_year_ && strays_ == 0) {
    return "is not taken as dates, since " + shown(*short_year_) +
           R"( has no century; declare it as a date with "min", "max" and "order")";
  }
  if (strays_ > 0 && strays_ <= kMaxStrays && scaled_ > strays_)
    return "is not taken as numbers or dates, since it also has " + shown(first_stray_);
  if (has_marks_) return "has a word such as NA, which is taken as a value, not as a missing one";
  return std::nullopt;
}

void ColumnProfile::add_word(Words& words, std::string_view text) {
  if (obstacle_) return;
  try {
    const std::string word = read_text(text, /*is_tag=*/false);
    has_long_words_ |= word.size() > kMaxNameBytes;
    if (!word.empty() && words.size() <= kMaxInferredValues) words.emplace(fold(word), word);
  } catch (const Error&) {
    obstacle_ = fmt::format("a cell is over {} bytes, spans lines, or is not printable UTF-8", kMaxTextBytes);
  }
}

void ColumnProfile::add_number(std::string_view text, bool plain) {
  std::string number(text);
  try {
    if (!plain) number = numbers_.plain(text, {[](std::string_view) { return true; }});
  } catch (const Error& error) {
    if (!ambiguous_number_) ambiguous_number_ = error.what();
    return;
  }
  const std::optional<table::NumberParts> parts = table::split_number(number);
  double value = 0;
  const char* start = number.c_str() + (number.starts_with('+') ? 1 : 0);
  // The zeros of 02134 are part of a code, such as a postal one.
  is_number_ = parts && !(parts->whole.size() > 1 && parts->whole.starts_with('0')) &&
               parts->exponent.size() < 3 &&
               std::from_chars(start, number.c_str() + number.size(), value).ec == std::errc();
  if (!parts || !is_number_) return;
  least_ = std::min(least_, value);
  most_ = std::max(most_, value);
  const auto places = static_cast<std::ptrdiff_t>(parts->fraction.find_last_not_of('0') + 1);
  places_ = std::max(
      places_, places + (parts->negative_exponent ? 1 : -1) * std::ptrdiff_t{small_number(parts->exponent)});
}

void ColumnProfile::add_date(std::string_view text) {
  const bool compact = text.size() == 8 && (text.starts_with("19") || text.starts_with("20")) &&
                       text.find_first_not_of(kDigits) == std::string_view::npos;
  is_date_ = !table::is_number(text) || compact || names_time(name_);
  std::string spelled(text);
  if (const std::optional<YearLast> numbers = split_year_last(text)) {
    evidence_.note(text);
    if (numbers->is_ambiguous() && !ambiguous_date_) ambiguous_date_ = text;
    // The year and the time are all that matter here, and either order gives them.
    if (numbers->is_ambiguous()) spelled = numbers->read_as(DateOrder::dmy);
  }
  Date date;
  try {
    if (is_date_) date = read_date(spelled);
  } catch (const Error&) {
    is_date_ = false;
  }
  is_date_ &= date.period == Period::day || (date.period == Period::month && !table::is_number(text));
  if (!is_date_) return;

  first_year_ = std::min(first_year_, int{date.day.year()});
  last_year_ = std::max(last_year_, int{date.day.year()});
  has_whole_months_ |= date.period == Period::month;
  if (date.period == Period::day) step_ = std::max<std::size_t>(step_, date.past_midnight() ? 2 : 1);
  if (!date.time) return;
  has_named_zones_ |= !date.time->clock;
  const std::chrono::nanoseconds clock =
      date.time->clock.value_or(std::chrono::nanoseconds(0)) - date.time->zone;
  has_fractions_ |= (clock % std::chrono::seconds(1)).count() != 0;
  if (!date.past_midnight()) return;
  if ((clock % std::chrono::hours(1)).count() != 0) step_ = std::max<std::size_t>(step_, 3);
  if ((clock % std::chrono::minutes(1)).count() != 0) step_ = 4;
}

std::optional<std::string> ColumnProfile::obstacle() const {
  if (!obstacle_ && !has_values_) return "it has no values";
  return obstacle_;
}

std::optional<std::string> ColumnProfile::number_keys() const {
  if (ambiguous_number_) refuse(*ambiguous_number_);
  const std::ptrdiff_t places = std::min(places_, kMaxInferredPlaces);
  const double min = least_ < 0 ? -round_bound(-least_, places) : 0;
  const double max = round_bound(most_, places);
  if ((max - min) * std::pow(10.0, static_cast<double>(places)) > 1e19) return std::nullopt;
  return fmt::format(R"("type":"number","min":{:.0e},"max":{:.0e},"step":1e-{}{})", min, max, places,
                     places < places_ ? R"(,"round":"down")" : "");
}

std::string ColumnProfile::date_keys() const {
  const DateOrder order = order_ != DateOrder::unknown ? order_ : evidence_.order();
  if (ambiguous_date_ && order == DateOrder::unknown) {
    refuse(shown(*ambiguous_date_) +
           " is ambiguous, as the day or the month may come first, and the other rows " +
           (evidence_.empty() ? "do not tell" : "have both") + R"(; state the "order", dmy or mdy)");
  }
  // A zone that has only a name leaves the day known, but not the hour.
  const std::size_t step = has_whole_months_ ? 0 : (has_named_zones_ ? 1 : step_);
  std::string keys = fmt::format(R"("type":"date","min":"{:04}-01-01","max":"{:04}-12-31","step":"{}")",
                                 std::max(first_year_ - 1, 0), std::min(last_year_ + kYearsToGrow, 9999),
                                 kInferredSteps[step]);
  if (step < step_ || has_fractions_) keys += R"(,"round":"down")";
  if (order != DateOrder::unknown && (ambiguous_date_ || !evidence_.empty()))
    keys += R"(,"order":)" + in_quotes(name_of(order));
  return keys;
}

std::string ColumnProfile::word_keys(bool as_text) const {
  const bool few_members = !members_.empty() && members_.size() <= kMaxInferredMembers && !has_long_words_;
  if (has_lists_ || (has_semicolons_ && few_members)) {
    if (as_text || !few_members) return R"("type":"tags")";
    return fmt::format(R"("type":"set","values":{},"capacity":{}{})", quoted_list(spellings(members_)),
                       (members_.size() + 1) / 2 * 4, has_gaps_ ? R"(,"default":[])" : "");
  }
  if (as_text || words_.size() > kMaxInferredValues || has_long_words_) return R"("type":"text")";
  const std::vector<std::string> levels = severities_of(words_);
  const std::vector<std::string> values = levels.empty() ? spellings(words_) : levels;
  // A missing value takes one of the codes.
  const std::size_t capacity = std::bit_ceil(values.size() * 3 / 2 + 2) - (has_gaps_ ? 1 : 0);
  return fmt::format(R"("type":"enum","values":{},"capacity":{},"ordered":{},"optional":{})",
                     quoted_list(values), capacity, !levels.empty(), has_gaps_);
}

std::string ColumnProfile::declaration(bool as_text) const {
  const bool optional = has_gaps_ || has_marks_;
  std::optional<std::string> keys;
  if (!as_text && !has_lists_) {
    // A column of F alone, or of 1, need not be a bool.
    if (is_bool_ && ((has_true_ && has_false_) || has_bool_word_)) {
      keys = fmt::format(R"("type":"bool","required":{})", !optional);
    } else if (is_date_) {
      keys = about(name_, [&] { return date_keys(); });
    } else if (is_number_) {
      keys = about(name_, [&] { return number_keys(); });
    }
  }
  return fmt::format(R"({{"name":{},{}}})", in_quotes(name_),
                     keys ? fmt::format(R"({},"optional":{})", *keys, optional) : word_keys(as_text));
}

}  // namespace latcrypt::policy
