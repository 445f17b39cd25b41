#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "policy/date.hpp"
#include "table/number_cell.hpp"

namespace latcrypt::policy {

/// A place says where a value lies on a scale.
struct Place {
  bool below = false;
  bool above = false;
  /// This is the code of the last step at or under the value, or 0 if there is none.
  std::uint64_t code = 0;
  /// The value is that step itself.
  bool exact = false;
  /// The text is the value's canonical spelling.
  std::string text;
  /// The first says that a date was written with a time of day, the second that this is not 0:00 and the
  /// scale has no hours.
  bool has_time = false;
  bool past_midnight = false;
  /// A warning says how the text may have been misread.
  std::optional<std::string> warning{};
};

/// A scale has the steps of a number or a date, which the codes 0 to `top` count.
class Scale {
 public:
  /// The texts are canonical.
  struct Range {
    std::string min;
    std::string max;
    std::string step;
    std::uint64_t top = 0;

    bool operator==(const Range&) const = default;
  };

  explicit Scale(Range range) : range_(std::move(range)) {}
  virtual ~Scale() = default;

  [[nodiscard]] const Range& range() const { return range_; }
  [[nodiscard]] virtual bool has_hours() const { return false; }
  /// Throws Cause::request if `text` is no value of this kind.
  [[nodiscard]] virtual Place locate(std::string_view text) const = 0;
  [[nodiscard]] virtual std::string value(std::uint64_t code) const = 0;

 private:
  Range range_;
};

table::NumberRange number_range(const Scale& scale);

/// Both throw Cause::request.
std::shared_ptr<const Scale> number_scale(std::string_view min, std::string_view max, std::string_view step);
std::shared_ptr<const Scale> date_scale(std::string_view min, std::string_view max, std::string_view step,
                                        DateOrder order);

}  // namespace latcrypt::policy
