#pragma once

#include <cmath>

#include "backend/algebra.hpp"
#include "support/covariance.hpp"

namespace latcrypt::test {

/// Returns the width of what a phase holds besides the seed.
inline double noise_on(Coeffs phase, const Seed& seed) {
  phase -= Algebra(phase.backend(), phase.ring()).encode(seed.bytes);
  return root_mean_square(std::span<const std::int64_t>(lift(phase)).first(8 * Seed::kSize));
}

/// Returns whether a phase is as wide as uniform residues are, so that it tells nothing of the seed.
inline bool is_only_noise(Coeffs phase, const Seed& seed) {
  const double uniform = phase.ring().q() / std::sqrt(12.0);
  return std::abs(noise_on(std::move(phase), seed) / uniform - 1) < 0.15;
}

}  // namespace latcrypt::test
