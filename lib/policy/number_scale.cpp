#include <gmpxx.h>

#include <algorithm>

#include <fmt/core.h>
#include "policy/scale.hpp"
#include "policy/text.hpp"

namespace latcrypt::policy {
namespace {

/// Numbers are held as whole multiples of 10^-kPlaces, and have at most as many digits before the point.
constexpr std::ptrdiff_t kPlaces = 60;
constexpr std::size_t kMaxExponentDigits = 4;

mpz_class read_number(const std::string_view text) {
  const std::optional<table::NumberParts> parts = table::split_number(text);
  if (!parts) refuse(shown(text) + " is not a number such as 12 or -0.5");
  const auto& [negative, whole, fraction, negative_exponent, exponent] = *parts;
  std::string digits = std::string(whole).append(fraction);
  std::ptrdiff_t point = std::ssize(whole);

  const std::size_t leading_zeros = digits.find_first_not_of('0');
  if (leading_zeros == std::string::npos) return 0;
  digits = digits.substr(leading_zeros, digits.find_last_not_of('0') + 1 - leading_zeros);
  point += (negative_exponent ? -1 : 1) * std::ptrdiff_t{small_number(exponent)};
  point -= static_cast<std::ptrdiff_t>(leading_zeros);
  if (exponent.size() > kMaxExponentDigits || point > kPlaces || std::ssize(digits) - point > kPlaces) {
    refuse(fmt::format("{} has over {} digits before or after the point", shown(text), kPlaces));
  }
  digits.resize(static_cast<std::size_t>(point + kPlaces), '0');
  return mpz_class(negative ? "-" + digits : digits, 10);
}

std::string write_number(const mpz_class& number) {
  constexpr auto places = static_cast<std::size_t>(kPlaces);
  std::string text = mpz_class(abs(number)).get_str();
  if (text.size() <= places) text.insert(0, places + 1 - text.size(), '0');
  text.insert(text.size() - places, ".");
  text.erase(text.find_last_not_of('0') + 1);
  if (text.back() == '.') text.pop_back();
  return number < 0 ? "-" + text : text;
}

class NumberScale final : public Scale {
 public:
  NumberScale(const mpz_class& min, const mpz_class& max, const mpz_class& step)
      : Scale(range_of(min, max, step)), min_(min), max_(max), step_(step) {}

  [[nodiscard]] Place locate(std::string_view text) const override {
    const mpz_class number = read_number(text);
    const mpz_class steps = (std::clamp(number, min_, max_) - min_) / step_;
    return {.below = (number < min_),
            .above = (number > max_),
            .code = steps.get_ui(),
            .exact = min_ + steps * step_ == number,
            .text = write_number(number),
            .warning = table::thousands_warning(text, number_range(*this))};
  }

  [[nodiscard]] std::string value(std::uint64_t code) const override {
    return write_number(min_ + step_ * code);
  }

 private:
  static Range range_of(const mpz_class& min, const mpz_class& max, const mpz_class& step) {
    if (step <= 0) refuse("\"step\" must be above 0");
    if (min > max) refuse("\"min\" is above \"max\"");
    const mpz_class top = (max - min) / step;
    static_assert(sizeof(top.get_ui()) == sizeof(std::uint64_t));
    if (!top.fits_ulong_p()) refuse("it has over 2^64 values; narrow its range or widen its step");
    return {write_number(min), write_number(max), write_number(step), top.get_ui()};
  }

  mpz_class min_;
  mpz_class max_;
  mpz_class step_;
};

}  // namespace

table::NumberRange number_range(const Scale& scale) {
  const auto contains = [&scale](std::string_view number) {
    const Place place = scale.locate(number);
    return !place.below && !place.above;
  };
  return {contains, scale.range().step.find('.') == std::string::npos};
}

std::shared_ptr<const Scale> number_scale(std::string_view min, std::string_view max, std::string_view step) {
  return std::make_shared<NumberScale>(read_number(min), read_number(max), read_number(step));
}

}  // namespace latcrypt::policy
