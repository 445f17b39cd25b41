#include "rows/decimal.hpp"

#include <algorithm>
#include <cmath>

#include "policy/text.hpp"

namespace latcrypt::rows {
namespace {

using policy::take_prefix;

constexpr int kMaxExponent = 99'999'999;

bool take_minus(std::string_view& text) { return !take_prefix(text, "+") && take_prefix(text, "-"); }

std::string_view take_digits(std::string_view& text) {
  const auto* end = std::ranges::find_if(text, [](char c) { return c < '0' || c > '9'; });
  const std::string_view digits(text.begin(), end);
  text.remove_prefix(digits.size());
  return digits;
}

std::optional<int> take_exponent(std::string_view& text) {
  if (!take_prefix(text, "e") && !take_prefix(text, "E")) return std::nullopt;
  const bool negative = take_minus(text);
  const std::string_view digits = take_digits(text);
  if (digits.empty()) return std::nullopt;
  int exponent = 0;
  for (const char c : digits) exponent = std::min(10 * exponent + (c - '0'), kMaxExponent);
  return negative ? -exponent : exponent;
}

std::string digits_of(Uint128 number) {
  constexpr std::size_t kGroup = 18;
  constexpr std::uint64_t kGroupBase = 1'000'000'000'000'000'000;
  if (number < kGroupBase) return std::to_string(static_cast<std::uint64_t>(number));
  const std::string low = digits_of(number % kGroupBase);
  return digits_of(number / kGroupBase) + std::string(kGroup - low.size(), '0') + low;
}

}  // namespace

std::optional<Numeral> Numeral::parse(std::string_view text) {
  Numeral numeral;
  numeral.negative_ = take_minus(text);
  numeral.whole_ = take_digits(text);
  if (!text.empty() && take_prefix(text, ".")) numeral.fraction_ = take_digits(text);
  const std::optional<int> exponent = text.empty() ? 0 : take_exponent(text);
  if (numeral.digits() == 0 || !exponent || !text.empty()) return std::nullopt;
  numeral.top_ = static_cast<int>(numeral.whole_.size()) + *exponent;
  return numeral;
}

unsigned Numeral::digit(int i) const {
  const auto at = static_cast<std::size_t>(i);
  return static_cast<unsigned>((at < whole_.size() ? whole_[at] : fraction_[at - whole_.size()]) - '0');
}

std::optional<int> Numeral::last_place() const {
  for (int i = digits() - 1; i >= 0; --i) {
    if (digit(i) != 0) return top_ - 1 - i;
  }
  return std::nullopt;
}

Numeral::Units Numeral::in_units(int place) const {
  Units units{0, true};
  const int kept = top_ - place;
  for (int i = 0; i < digits(); ++i) {
    if (i < kept) {
      units.count = std::min(10 * units.count + digit(i), kHuge);
    } else if (digit(i) != 0) {
      units.exact = false;
    }
  }
  for (int i = digits(); i < kept && units.count != 0 && units.count != kHuge; ++i)
    units.count = std::min(10 * units.count, kHuge);
  return units;
}

std::string Decimal::text() const {
  std::string text = digits_of(digits);
  if (digits == 0) return text;
  if (place >= 0) return text.append(static_cast<std::size_t>(place), '0');
  const auto places = static_cast<std::size_t>(-place);
  if (text.size() <= places) text.insert(0, places + 1 - text.size(), '0');
  text.insert(text.size() - places, 1, '.');
  text.erase(text.find_last_not_of('0') + 1);
  if (text.back() == '.') text.pop_back();
  return text;
}

std::string Decimal::times(std::int64_t count) const {
  std::string text = Decimal{digits * static_cast<std::uint64_t>(std::abs(count)), place}.text();
  if (count < 0) text.insert(0, 1, '-');
  return text;
}

long double Decimal::value() const { return static_cast<long double>(digits) * std::pow(10.0L, place); }

}  // namespace latcrypt::rows
