#include "pre/gsw_noise.hpp"

#include <cmath>

namespace latcrypt::pre {
namespace {

double root_of_squares(double a, double b) { return std::sqrt(a * a + b * b); }

}  // namespace

GswNoise GswNoise::fresh(const Params& params) {
  const double width = std::sqrt(params.fresh_variance());
  return {width, width, 1};
}

// Widths add, not variances: the two may be the same ciphertext.
GswNoise GswNoise::sum(const GswNoise& left, const GswNoise& right) {
  return {left.top + right.top, left.bottom + right.bottom, left.magnitude + right.magnitude};
}

// The noise is m_right e_left + G^-1(left) e_right. The first term is bounded for the worst plaintext.
GswNoise GswNoise::product(const Params& params, const GswNoise& left, const GswNoise& right) {
  const double growth = static_cast<double>(params.ring().n()) * right.magnitude;
  const double added = std::sqrt(params.digit_gain()) * root_of_squares(right.top, right.bottom);
  return {root_of_squares(growth * left.top, added), root_of_squares(growth * left.bottom, added),
          growth * left.magnitude};
}

// The new bottom rows carry the recipient's s times the old top rows' noise. If that noise arose under the
// same s, half of it holds s already, and the variance of s^2 is twice that of two independent factors.
GswNoise GswNoise::after_hop(const Params& params) const {
  constexpr double kSameSecret = 1.5;
  const double by_secret =
      std::sqrt(kSameSecret * static_cast<double>(params.ring().n())) * Params::key_noise().width();
  const double added = std::sqrt(params.hop_variance());
  return {root_of_squares(top, added), root_of_squares(by_secret * top, added), magnitude};
}

// Decryption adds up one top row for each prime.
bool GswNoise::decrypts(const Params& params) const {
  return std::sqrt(static_cast<double>(params.ring().primes().size())) * top + magnitude <=
         params.widest_noise();
}

}  // namespace latcrypt::pre
