#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "file/value.hpp"
#include "ipfe/params.hpp"
#include "rows/reader.hpp"

namespace latcrypt::api::ipfe {

/// This namespace has the scheme itself.
namespace math = latcrypt::ipfe;

inline constexpr std::string_view kScheme = "ipfe";
inline constexpr std::size_t kMaxLength = 16384;

/// A layout says how users' rows and vectors become the scheme's integer vectors.
struct Layout {
  rows::Columns columns;
  rows::Grid x;
  rows::Grid y;
  /// If this is set, the sum of a row's squares follows its entries, in digits that lie within the bound on
  /// x.
  bool norm = false;

  [[nodiscard]] unsigned digit_bits() const;
  [[nodiscard]] std::size_t norm_digits() const;
  [[nodiscard]] math::Bounds bounds() const { return {columns.length + norm_digits(), x.bound(), y.bound()}; }
};

struct Params {
  Layout layout;
  math::Params lattice;
};

/// Throws Cause::request if no secure parameters suit the layout.
Params params_for(const Layout& layout);

file::Value params_value(const Params& params);
Params read_params(const file::Value& stored);

/// These estimate the Work to sample, transform and pack every element of a key or ciphertext, and to combine
/// them all for so many vectors.
double elements_work(const Params& params);
double vectors_work(const Params& params, std::size_t vectors);

}  // namespace latcrypt::api::ipfe
