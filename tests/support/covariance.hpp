#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "lattice/integer_sampler.hpp"

namespace latcrypt::test {

inline double root_mean_square(std::span<const std::int64_t> values) {
  double sum = 0;
  for (const std::int64_t value : values) sum += static_cast<double>(value) * static_cast<double>(value);
  return std::sqrt(sum / static_cast<double>(values.size()));
}

/// Returns the trapdoor T as the format defines it: e, then r.
inline Secret<std::int64_t> trapdoor_coefficients(const Algebra& algebra, const Gadget& gadget,
                                                  const Seed& seed) {
  return lattice::noise_integers(algebra, Noise::gaussian(kSigma), Coins(seed).stream("trapdoor"),
                                 2 * gadget.k());
}

/// Computes two test statistics of a set of preimages. Each is close to standard normal if the preimages are
/// spherical, of the given width. The loops use pointers because tests are not optimised.
class Covariance {
 public:
  /// At degree 8, fewer samples would not expose a sampler that leaves out a conditional centre.
  static constexpr std::size_t kSamples = 50000;

  Covariance(std::size_t n, Secret<std::int64_t> t, double width)
      : n_(n), size_(t.size() / 2 + 2 * n), t_(std::move(t)), width_(width), moments_(size_ * size_) {}

  /// Returns (T; I) z.
  [[nodiscard]] Secret<std::int64_t> through_trapdoor(std::span<const std::int64_t> z) const {
    Secret<std::int64_t> y(2 * n_);
    const std::int64_t* t = t_.data();
    for (std::int64_t* out : {y.data(), &y[n_]}) {
      for (const std::int64_t* in = z.data(), *end = in + z.size(); in < end; in += n_, t += n_) {
        for (std::size_t i = 0; i < n_; ++i) {
          for (std::size_t j = 0; j < n_ - i; ++j) out[i + j] += t[i] * in[j];
          for (std::size_t j = n_ - i; j < n_; ++j) out[i + j - n_] -= t[i] * in[j];
        }
      }
    }
    y.insert(y.end(), z.begin(), z.end());
    return y;
  }

  void add(std::span<const std::int64_t> preimage) {
    const std::int64_t* const y = preimage.data();
    std::int64_t* row = moments_.data();
    for (std::size_t i = 0; i < size_; ++i, row += size_) {
      for (std::size_t j = 0; j <= i; ++j) row[j] += y[i] * y[j];
    }
    const Secret<std::int64_t> image = through_trapdoor(preimage.subspan(2 * n_));
    for (std::size_t i = 0; i < 2 * n_; ++i) {
      along_ += static_cast<double>(y[i] * image[i]);
      image_energy_ += static_cast<double>(image[i] * image[i]);
    }
    ++count_;
  }

  /// Measures how far the whole covariance matrix is from a multiple of the identity.
  [[nodiscard]] double shape() const {
    double statistic = 0;
    for (std::size_t i = 0; i < size_; ++i) {
      for (std::size_t j = 0; j <= i; ++j) {
        const double moment = static_cast<double>(moments_[i * size_ + j]) / (count_ * width_ * width_);
        statistic += i == j ? count_ * (moment - 1) * (moment - 1) / 2 : count_ * moment * moment;
      }
    }
    const double cells = static_cast<double>(size_ * (size_ + 1)) / 2;
    return (statistic - cells) / std::sqrt(2 * cells);
  }

  /// Measures the correlation of the first two polynomials with T times the others.
  [[nodiscard]] double along_trapdoor() const { return along_ / width_ / std::sqrt(image_energy_); }

 private:
  std::size_t n_;
  std::size_t size_;
  Secret<std::int64_t> t_;
  double width_;
  std::vector<std::int64_t> moments_;
  double count_ = 0;
  double along_ = 0;
  double image_energy_ = 0;
};

}  // namespace latcrypt::test
