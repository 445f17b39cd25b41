#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "lattice/strict.hpp"

namespace latcrypt::lattice {

/// std::complex leaves the order of its operations to the library, and branches on NaN.
struct Complex {
  double re = 0;
  double im = 0;

  friend Complex operator+(Complex a, Complex b) { return {a.re + b.re, a.im + b.im}; }
  friend Complex operator-(Complex a, Complex b) { return {a.re - b.re, a.im - b.im}; }
  friend Complex operator*(Complex a, double x) { return {a.re * x, a.im * x}; }
  friend Complex operator*(Complex a, Complex b) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
  }
  [[nodiscard]] Complex conjugate() const { return {re, -im}; }
  [[nodiscard]] double squared_magnitude() const { return re * re + im * im; }
};

/// An Fft holds real polynomials modulo x^n + 1 as n / 2 slots: their values at one root of each conjugate
/// pair.
///
/// For any degree up to n, with h slots, slots 2j and 2j + 1 lie at roots(h)[j] and at its negative. The
/// square of both is where slot j lies at half that degree; the one slot of degree 2 lies at i.
class Fft {
 public:
  explicit Fft(std::size_t n);

  [[nodiscard]] const Complex* roots(std::size_t slots) const { return &roots_[slots / 2]; }

  void to_slots(std::span<const std::int64_t> coefficients, std::span<Complex> slots) const;

  /// These go from the slots of f(x) = even(x^2) + x odd(x^2) to those of `even` and then those of `odd`, and
  /// back.
  void split(std::span<const Complex> whole, Complex* halves) const;
  void merge(const Complex* halves, std::span<Complex> whole) const;

 private:
  std::vector<Complex> roots_;
};

}  // namespace latcrypt::lattice
