#include "table/number_cell.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "base/text.hpp"

namespace latcrypt::table {
namespace {

constexpr std::string_view kMinusSign = "\u2212";
constexpr std::array<std::string_view, 7> kGroupMarks{",", ".", " ", "'", "\u00A0", "\u202F", "\u2019"};

/// Takes the digits of a whole number that `text` starts with, which may be in groups of three.
std::string take_whole(std::string_view& text, std::string_view decimal_mark) {
  std::string digits(take_run(text, kDigits));
  if (digits.empty() || digits.size() > 3 || digits.front() == '0') return digits;
  const auto* mark = std::ranges::find_if(kGroupMarks, [&](auto each) { return text.starts_with(each); });
  if (mark == kGroupMarks.end() || *mark == decimal_mark) return digits;

  for (std::string_view rest = text; take_prefix(rest, *mark); text = rest) {
    const std::string_view group = take_run(rest, kDigits);
    if (group.size() != 3) break;
    digits += group;
  }
  return digits;
}

/// Removes the sign, which accountants may write as (12) or 12-, and returns it as ASCII.
std::string take_cell_sign(std::string_view& text) {
  if (text.ends_with('-') || (text.ends_with(')') && take_prefix(text, "("))) {
    text.remove_suffix(1);
    return "-";
  }
  return take_prefix(text, kMinusSign) ? "-" : std::string(take_run(text, "+-"));
}

/// Returns what `text` means in a country with this decimal mark, if anything.
std::optional<std::string> reading(std::string_view text, std::string_view decimal_mark) {
  std::string plain = take_cell_sign(text);
  // Nobody groups thousands before an exponent, so 1,234E+02 has one meaning.
  const bool scientific = text.find_first_of("eE") != std::string_view::npos;
  plain += scientific ? std::string(take_run(text, kDigits)) : take_whole(text, decimal_mark);
  if (take_prefix(text, decimal_mark)) plain.append(".").append(take_run(text, kDigits));
  if (plain.find_first_of(kDigits) == std::string::npos) return std::nullopt;
  if (!text.empty() && text.front() != 'e' && text.front() != 'E') return std::nullopt;
  return plain.append(text);
}

bool has_three_places(std::string_view number) {
  return number.size() > 4 && number[number.size() - 4] == '.';
}

bool take_minus(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return negative;
}

// This runs for every cell of a table, and is faster than take_run().
std::string_view take_digits(std::string_view& text) {
  const std::string_view digits(text.begin(),
                                std::ranges::find_if(text, [](char c) { return c < '0' || c > '9'; }));
  text.remove_prefix(digits.size());
  return digits;
}

}  // namespace

std::optional<NumberParts> split_number(std::string_view text) {
  NumberParts parts;
  parts.negative = take_minus(text);
  parts.whole = take_digits(text);
  if (!text.empty() && take_prefix(text, ".")) parts.fraction = take_digits(text);
  if (!text.empty() && (take_prefix(text, "e") || take_prefix(text, "E"))) {
    parts.negative_exponent = take_minus(text);
    parts.exponent = take_digits(text);
    if (parts.exponent.empty()) return std::nullopt;
  }
  if (!text.empty() || (parts.whole.empty() && parts.fraction.empty())) return std::nullopt;
  return parts;
}

bool spells_number(std::string_view cell) {
  // A reading passes its exponent on unread, which would make a number of a name such as 2e_side.
  return cell.find_first_of("eE") == std::string_view::npos && (reading(cell, ".") || reading(cell, ","));
}

std::optional<std::string> thousands_warning(std::string_view number, const NumberRange& range, bool secret) {
  if (!has_three_places(number) || !range.whole_steps) return std::nullopt;
  const std::optional<std::string> thousand = reading(number, ",");
  if (!thousand || !spells_number(number) || !range.contains(*thousand)) return std::nullopt;
  if (secret)
    return "a point before three digits is read as a decimal point; if it groups thousands, leave it out";
  return "the point of " + shown(number) + " is read as a decimal point; if it groups thousands, write " +
         *thousand;
}

bool NumberCells::must_check(std::string_view cell) const {
  const bool guesses_freely = separator_ != ';' && !has_decimal_comma_ && !guessed_.empty();
  return !guesses_freely && has_three_places(cell);
}

void NumberCells::note_decimal_comma(std::string_view cell) {
  has_decimal_comma_ = true;
  if (guessed_.empty()) return;
  refuse((secret_ ? "the value" : shown(cell)) + " has a decimal comma, so the point of " +
         (secret_ ? "one" : shown(guessed_)) +
         " before it may group thousands; save the table without grouping, or with one decimal mark");
}

std::string NumberCells::plain(std::string_view cell, const NumberRange& range) {
  const std::optional<std::string> with_point = reading(cell, ".");
  const std::optional<std::string> with_comma = reading(cell, ",");
  if (!with_point && with_comma && cell.find(',') != std::string_view::npos) note_decimal_comma(cell);
  if (!with_point || !with_comma || with_point == with_comma) {
    return with_point.value_or(with_comma.value_or(std::string(cell)));
  }

  // What is left is 1,234 or 1.234. Semicolons and decimal commas come from countries that write the first as
  // a fraction and the second as a thousand, but also from people who do not: there, the range must rule out
  // the thousand.
  const bool has_point = cell.find('.') != std::string_view::npos;
  const std::string& fraction = has_point ? *with_point : *with_comma;
  const std::string& thousand = has_point ? *with_comma : *with_point;
  const bool in_range = range.contains(thousand);
  if (separator_ == ';' || has_decimal_comma_) {
    if (!in_range) return fraction;
  } else if (has_point) {
    if (in_range && guessed_.empty()) guessed_ = cell;
    return fraction;
  }
  refuse((secret_ ? "the value" : shown(cell)) +
         " is ambiguous, as its mark may group thousands or start a fraction; write " +
         (secret_ ? "it without the mark, or with a 0 at its end" : thousand + " or " + fraction + "0"));
}

}  // namespace latcrypt::table
