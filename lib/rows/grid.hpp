#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "rows/decimal.hpp"

namespace latcrypt::rows {

/// A grid has the values that the entries of x or of y may take: multiples of a step, up to a bound on either
/// side of 0. Errors are Cause::request.
class Grid {
 public:
  /// `name` is "x" or "y". With no step, values must be whole numbers.
  Grid(std::string_view name, std::string_view max, std::string_view step);

  [[nodiscard]] const Decimal& max() const { return max_; }
  [[nodiscard]] const Decimal& step() const { return step_; }
  [[nodiscard]] bool rounds() const { return rounds_; }
  /// A value can be at most so many steps from 0.
  [[nodiscard]] std::uint64_t bound() const { return bound_; }

  [[nodiscard]] bool contains(std::string_view number) const;
  /// Returns a number in steps, with ties rounded to even.
  [[nodiscard]] std::int64_t steps(std::string_view text) const;

 private:
  [[nodiscard]] Uint128 nearest(const Numeral::Units& units) const;

  std::string name_;
  Decimal max_;
  Decimal step_;
  bool rounds_;
  /// The bound and half a step are whole multiples of 10^unit_.
  int unit_;
  Uint128 max_units_ = 0;
  Uint128 step_units_ = 0;
  std::uint64_t bound_ = 0;
};

}  // namespace latcrypt::rows
