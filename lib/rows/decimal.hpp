#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "ring/modular.hpp"
#include "table/number_cell.hpp"

// Reading and writing text takes time that depends on the text, here and in the rest of this layer.
namespace latcrypt::rows {

/// A numeral is a number as it is written: 12, -0.5, +.5 or 1e-3. It refers to that text.
class Numeral {
 public:
  /// This is more than any bound, and small enough to take another digit.
  static constexpr Uint128 kHuge = Uint128{1} << 120U;

  struct Units {
    Uint128 count;  ///< The count is rounded down, and at most kHuge.
    bool exact;
  };

  static std::optional<Numeral> parse(std::string_view text);

  [[nodiscard]] bool negative() const { return negative_; }
  /// Returns the power of ten of the last digit that is not 0, if there is one.
  [[nodiscard]] std::optional<int> last_place() const;
  /// Returns the absolute value, in units of 10^place.
  [[nodiscard]] Units in_units(int place) const;

 private:
  [[nodiscard]] int digits() const { return static_cast<int>(whole_.size() + fraction_.size()); }
  [[nodiscard]] unsigned digit(int i) const;
  /// Digit i has the place top_ - 1 - i.
  int top_ = 0;
  bool negative_ = false;
  std::string_view whole_;
  std::string_view fraction_;
};

using table::is_number;

/// Its value is digits times 10^place.
struct Decimal {
  Uint128 digits = 1;
  int place = 0;

  /// The text has no exponent, and no zero at the end of a fraction.
  [[nodiscard]] std::string text() const;
  /// Writes `count` times this, which must fit 128 bits.
  [[nodiscard]] std::string times(std::int64_t count) const;
  [[nodiscard]] long double value() const;
};

inline Decimal operator*(const Decimal& a, const Decimal& b) {
  return {a.digits * b.digits, a.place + b.place};
}

}  // namespace latcrypt::rows
