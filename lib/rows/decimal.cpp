#include "rows/decimal.hpp"

#include <algorithm>
#include <cmath>

namespace latcrypt::rows {
namespace {

constexpr int kMaxExponent = 99'999'999;

std::string digits_of(Uint128 number) {
  constexpr std::size_t kGroup = 18;
  constexpr std::uint64_t kGroupBase = 1'000'000'000'000'000'000;
  if (number < kGroupBase) return std::to_string(static_cast<std::uint64_t>(number));
  const std::string low = digits_of(number % kGroupBase);
  return digits_of(number / kGroupBase) + std::string(kGroup - low.size(), '0') + low;
}

}  // namespace

std::optional<Numeral> Numeral::parse(std::string_view text) {
  const std::optional<table::NumberParts> parts = table::split_number(text);
  if (!parts) return std::nullopt;
  int exponent = 0;
  for (const char c : parts->exponent) exponent = std::min(10 * exponent + (c - '0'), kMaxExponent);
  Numeral numeral;
  numeral.negative_ = parts->negative;
  numeral.whole_ = parts->whole;
  numeral.fraction_ = parts->fraction;
  numeral.top_ = static_cast<int>(parts->whole.size()) + (parts->negative_exponent ? -exponent : exponent);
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
