#include "rows/grid.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "latcrypt/reason.hpp"

namespace latcrypt::rows {
namespace {

constexpr int kMaxPlace = 30;
// The digits of two steps and a product in steps, of up to 61 bits, then fit 128 bits together.
constexpr Uint128 kStepDigitsBound = 1'000'000'000;
constexpr Uint128 kMaxBound = Uint128{1} << 61U;

[[noreturn]] void refuse_field(const std::string& field, const std::string& fault,
                               Reason reason = Reason::invalid_range) {
  throw DetailedError(Cause::request, field + " " + fault, reason).about(field);
}

Decimal positive(const std::string& field, std::string_view text) {
  const std::optional<Numeral> numeral = Numeral::parse(text);
  const std::optional<int> place = numeral ? numeral->last_place() : std::nullopt;
  if (!place || numeral->negative()) {
    refuse_field(field, "must be a number above 0, such as 16 or 0.01, not " + shown(text));
  }
  const Uint128 digits = numeral->in_units(*place).count;
  if (std::abs(*place) > kMaxPlace || digits == Numeral::kHuge) refuse_field(field, "has too many digits");
  return {digits, *place};
}

Uint128 units_of(Decimal number, int unit) {
  for (; number.place > unit; --number.place) number.digits = std::min(10 * number.digits, Numeral::kHuge);
  return number.digits;
}

}  // namespace

Grid::Grid(std::string_view name, std::string_view max, std::string_view step)
    : name_(name),
      max_(positive(name_ + ".max", max)),
      step_(step.empty() ? Decimal() : positive(name_ + ".step", step)),
      rounds_(!step.empty()),
      unit_(std::min(max_.place, step_.place - 1)),
      max_units_(units_of(max_, unit_)),
      step_units_(units_of(step_, unit_)) {
  if (step_.digits >= kStepDigitsBound) refuse_field(name_ + ".step", "has over 9 significant digits");
  if (!rounds_ && max_.place < 0)
    refuse_field(name_ + ".max", "is not a whole number", Reason::fractional_bound);
  if (step_units_ > max_units_)
    refuse_field(name_ + ".step", "is larger than the bound", Reason::step_over_bound);
  const Uint128 bound = nearest({max_units_, true});
  if (max_units_ == Numeral::kHuge || bound > kMaxBound) {
    refuse_field(name_ + ".max", "is too many steps from 0", Reason::too_many_steps);
  }
  bound_ = static_cast<std::uint64_t>(bound);
}

Uint128 Grid::nearest(const Numeral::Units& units) const {
  const Uint128 below = units.count / step_units_;
  const Uint128 twice_rest = 2 * (units.count - below * step_units_);
  const bool up = twice_rest == step_units_ ? !units.exact || below % 2 == 1 : twice_rest > step_units_;
  return below + (up ? 1 : 0);
}

bool Grid::contains(std::string_view number) const {
  const std::optional<Numeral> numeral = Numeral::parse(number);
  if (!numeral) return false;
  const Numeral::Units units = numeral->in_units(unit_);
  return units.count + (units.exact ? 0 : 1) <= max_units_;
}

// The value is about to be encrypted, so no message quotes it.
std::int64_t Grid::steps(std::string_view text) const {
  const std::optional<Numeral> numeral = Numeral::parse(text);
  if (!numeral) refuse(text.empty() ? "the value is missing" : "the value is not a number");
  const Numeral::Units units = numeral->in_units(unit_);
  if (units.count + (units.exact ? 0 : 1) > max_units_) {
    refuse("the value is past the bound " + max_.text(),
           name_ == "x" ? Reason::x_past_bound : Reason::y_past_bound);
  }
  const Uint128 steps = nearest(units);
  if (!rounds_ && (!units.exact || steps * step_units_ != units.count)) {
    refuse("the value is not a whole number", name_ == "x" ? Reason::x_not_whole : Reason::y_not_whole);
  }
  return numeral->negative() ? -static_cast<std::int64_t>(steps) : static_cast<std::int64_t>(steps);
}

}  // namespace latcrypt::rows
