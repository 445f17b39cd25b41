#include "lattice/perturbation_sampler.hpp"

#include <algorithm>
#include <cmath>

#include "latcrypt/error.hpp"

namespace latcrypt::lattice {

/// A Walk is one pass over the tree. Both steps replace the slots of a centre by those of the sample's
/// deviation from it.
class PerturbationSampler::Walk {
 public:
  Walk(const PerturbationSampler& tree, Draws& draws)
      : fft_(&tree.t_.fft()), draws_(&draws), slope_(tree.slopes_.data()), leaf_(tree.leaves_.data()) {}

  /// Samples two polynomials of `size` slots each, the second first. Coefficient i of each goes to out[i
  /// stride].
  void pair(Complex* centres, std::size_t size, Complex* scratch, std::int64_t* first_out,
            std::int64_t* second_out, std::size_t stride) {
    const Complex* const slope = std::exchange(slope_, slope_ + size);
    Complex* const second = centres + size;
    one({second, size}, scratch, second_out, stride);

    Complex* const shift = scratch;
    for (std::size_t j = 0; j < size; ++j) {
      shift[j] = slope[j] * second[j];
      centres[j] = centres[j] + shift[j];
    }
    one({centres, size}, scratch + size, first_out, stride);
    for (std::size_t j = 0; j < size; ++j) centres[j] = centres[j] + shift[j];
  }

 private:
  void one(std::span<Complex> centre, Complex* scratch, std::int64_t* out, std::size_t stride) {
    if (centre.size() == 1) {
      // A self-adjoint covariance of degree 2 is a constant, so the two coefficients are independent.
      out[0] = draws_->next(centre[0].re, *leaf_);
      out[stride] = draws_->next(centre[0].im, *leaf_++);
      centre[0] = Complex{static_cast<double>(out[0]), static_cast<double>(out[stride])} - centre[0];
      return;
    }
    fft_->split(centre, scratch);
    pair(scratch, centre.size() / 2, scratch + centre.size(), out, out + stride, 2 * stride);
    fft_->merge(scratch, centre);
  }

  const Fft* fft_;
  Draws* draws_;
  const Complex* slope_;
  const IntegerSampler::Width* leaf_;
};

PerturbationSampler::PerturbationSampler(const Algebra& algebra, std::size_t k, double g, ShortMatrix t,
                                         const Widths& widths, double elongation)
    : algebra_(algebra),
      k_(k),
      t_(std::move(t)),
      spherical_(Noise::gaussian(std::sqrt(widths.preimage * widths.preimage - g * g))),
      integers_(widths.smoothing, elongation * (spherical_.width() + g)) {
  if (!t_.within(widths.bound)) throw Error(Cause::damaged, "the trapdoor is damaged: it is too long");

  // S follows from the width that the last k really have, so the result has exactly the intended shape.
  const double top = elongation * elongation;
  const double rest = spherical_.width() * spherical_.width();
  const double variance = rest + g * g;
  pull_ = -(g * g) / rest;

  const std::size_t size = t_.gram().size();
  Secret<double> first(size);
  Secret<double> second(size);
  for (std::size_t j = 0; j < size; ++j) {
    const ShortMatrix::Gram& gram = t_.gram()[j];
    const Complex cross = gram.er * (variance * pull_);
    second[j] = variance * (top + pull_ * gram.rr);
    first[j] = variance * (top + pull_ * gram.ee) - cross.squared_magnitude() / second[j];
    slopes_.push_back(cross * (1 / second[j]));
  }
  Secret<double> scratch(2 * size);
  grow(second, scratch.data());
  grow(first, scratch.data());
}

// Slots a and b at opposite roots give both halves the covariance (a + b) / 2, and the complement 2ab / (a +
// b).
void PerturbationSampler::grow(std::span<const double> covariance, double* scratch) {
  if (covariance.size() == 1) {
    leaves_.push_back(integers_.width(covariance[0]));
    return;
  }
  const std::size_t half = covariance.size() / 2;
  const Complex* const root = t_.fft().roots(covariance.size());
  const std::span even(scratch, half);
  const std::span odd(scratch + half, half);
  for (std::size_t j = 0; j < half; ++j) {
    const double a = covariance[2 * j];
    const double b = covariance[2 * j + 1];
    odd[j] = (a + b) * 0.5;
    even[j] = a * b / odd[j];
    slopes_.push_back(root[j] * ((a - b) / (a + b)));
  }
  grow(odd, scratch + covariance.size());
  grow(even, scratch + covariance.size());
}

Secret<std::int64_t> PerturbationSampler::sample(const Coins& coins, Trace* trace) const {
  const std::size_t n = algebra_.ring().n();
  const Secret<std::int64_t> last = noise_integers(algebra_, spherical_, coins.stream("spherical"), k_);
  Secret<std::int64_t> p((k_ + 2) * n);
  std::ranges::copy(last, &p[2 * n]);

  Secret<Complex> centres = t_.times(last);
  for (Complex& centre : centres) centre = centre * pull_;
  Draws draws(integers_, algebra_, coins.stream("perturbation"), 2, trace);
  Secret<Complex> scratch(2 * n);
  Walk(*this, draws).pair(centres.data(), n / 2, scratch.data(), p.data(), &p[n], 1);
  return p;
}

}  // namespace latcrypt::lattice
