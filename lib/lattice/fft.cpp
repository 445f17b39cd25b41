#include "lattice/fft.hpp"

#include <cmath>

#include "base/tally.hpp"

namespace latcrypt::lattice {
namespace {

// Takes a point on the unit circle, and uses whichever half-angle formula does not cancel.
Complex square_root(Complex z) {
  if (z.re >= 0) {
    const double re = std::sqrt((1 + z.re) / 2);
    return {re, z.im / (2 * re)};
  }
  const double im = std::sqrt((1 - z.re) / 2);
  return {z.im / (2 * im), im};
}

}  // namespace

Fft::Fft(std::size_t n) : roots_(n / 2) {
  roots_[1] = square_root({0, 1});
  for (std::size_t t = 2; t < roots_.size(); t += 2) {
    const Complex root = square_root(roots_[t / 2]);
    roots_[t] = root;
    roots_[t + 1] = {-root.im, root.re};
  }
}

void Fft::to_slots(std::span<const std::int64_t> coefficients, std::span<Complex> slots) const {
  const std::size_t size = slots.size();
  tally::real_coefficients += coefficients.size();
  for (std::size_t j = 0; j < size; ++j) {
    slots[j] = {static_cast<double>(coefficients[j]), static_cast<double>(coefficients[size + j])};
  }
  for (std::size_t groups = 1, stride = size / 2; stride > 0; groups *= 2, stride /= 2) {
    for (std::size_t group = 0; group < groups; ++group) {
      const Complex root = roots_[groups + group];
      Complex* const low = &slots[2 * group * stride];
      for (std::size_t j = 0; j < stride; ++j) {
        const Complex turned = low[stride + j] * root;
        low[stride + j] = low[j] - turned;
        low[j] = low[j] + turned;
      }
    }
  }
}

void Fft::split(std::span<const Complex> whole, Complex* halves) const {
  const std::size_t half = whole.size() / 2;
  const Complex* const root = roots(whole.size());
  for (std::size_t j = 0; j < half; ++j) {
    halves[j] = (whole[2 * j] + whole[2 * j + 1]) * 0.5;
    halves[half + j] = (whole[2 * j] - whole[2 * j + 1]) * root[j].conjugate() * 0.5;
  }
}

void Fft::merge(const Complex* halves, std::span<Complex> whole) const {
  const std::size_t half = whole.size() / 2;
  const Complex* const root = roots(whole.size());
  for (std::size_t j = 0; j < half; ++j) {
    const Complex turned = halves[half + j] * root[j];
    whole[2 * j] = halves[j] + turned;
    whole[2 * j + 1] = halves[j] - turned;
  }
}

}  // namespace latcrypt::lattice
