#include "backend/noise.hpp"

#include <cmath>
#include <stdexcept>

#include "backend/samplers.hpp"

namespace latcrypt {
namespace {

// sqrt is correctly rounded, and ldexp, ilogb and ceil are exact: every machine derives the same shape.
const double kScalePerWidth = 2048 * std::sqrt(2.0);
constexpr double kWidestBase = 0x1p20;
// x + z y is smooth when z <= width(x) / kSmoothing.
constexpr double kSmoothing = 2.25;

}  // namespace

Noise Noise::gaussian(double width) {
  if (!(width >= 1 && width <= 0x1p120)) throw std::logic_error("no sampler has this width");
  for (int levels = 1;; ++levels) {
    const int shift = levels == 1 ? 0 : std::ilogb(width / kSmoothing) / levels;
    const double base = std::ldexp(width, -shift * (levels - 1));
    if (base <= kWidestBase) {
      return {Kind::gaussian, static_cast<std::uint32_t>(std::ceil(base * kScalePerWidth)),
              static_cast<unsigned>(levels), static_cast<unsigned>(shift)};
    }
  }
}

double Noise::width() const {
  if (kind == Kind::binomial) return std::sqrt(samplers::kBinomialBits / 4.0);
  const double base = scale / kScalePerWidth;
  double weight = 0;
  for (unsigned level = 0; level < levels; ++level)
    weight += std::ldexp(1, static_cast<int>(2 * level * shift));
  return std::sqrt((base * base + 1.0 / 12) * weight);
}

}  // namespace latcrypt
