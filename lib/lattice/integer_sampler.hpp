#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "backend/algebra.hpp"
#include "lattice/strict.hpp"

namespace latcrypt::lattice {

/// Returns the coefficients that Algebra::noise gives, as integers, even where they would not fit modulo q.
Secret<std::int64_t> noise_integers(const Algebra& algebra, const Noise& noise, const Stream& stream,
                                    std::size_t count);

/// A Trace records the doubles that a run of the sampler used: for each integer its centre, its width and the
/// chance with which it was accepted.
using Trace = Secret<double>;

/// Samples discrete Gaussians on the integers, around any centre and of any width from `smoothing` to
/// `widest`.
///
/// A wide centred sample, scaled, moves the centre (Micciancio and Walter, "Gaussian Sampling over the
/// Integers: Efficient, Generic, Constant-Time"). The moved centre is then rounded at the one width
/// `smoothing`, as in Falcon: a scan of a half-Gaussian table, and a rejection by a polynomial exponential
/// (Howe, Prest, Ricosset and Rossi, "Isochronous Gaussian Sampling").
///
/// Precision: the rounding gives each integer its probability within a factor of 1 + 2^-43, plus 2^-71. The
/// wide sample has the precision of Noise::gaussian.
///
/// Time: only the number of rejections varies. At this width it is independent of centre, width and result.
class IntegerSampler {
 public:
  struct Width {
    double value;
    double stretch;  ///< The wide sample is multiplied by this.
  };

  /// Needs a smoothing width from 1.75 to 4.
  IntegerSampler(double smoothing, double widest);

  /// Divides and takes roots, which on some processors takes a time that depends on the variance.
  [[nodiscard]] Width width(double variance) const;

 private:
  friend class Draws;

  double smoothing_;
  double curvature_;  ///< 1 / (2 smoothing^2)
  Noise wide_;
  double wide_width_;
  /// Entry z is 2^72 times the chance that the half-Gaussian exceeds z. The entries that fit one word go on
  /// in `short_tails_`, where they take half the instructions.
  std::vector<Uint128> tails_;
  std::vector<std::uint64_t> short_tails_;
};

/// Draws is one run of an IntegerSampler, good for `count` polynomials' worth of integers.
class Draws {
 public:
  /// Wide samples come from stream.at(1) on, and the rounding's words from `stream` itself. `trace` may be
  /// null.
  Draws(const IntegerSampler& sampler, const Algebra& algebra, const Stream& stream, std::size_t count,
        Trace* trace);

  std::int64_t next(double centre, const IntegerSampler::Width& width);
  /// Samples around each centre, at the smoothing width itself. That takes no wide sample, so `count` does
  /// not limit it.
  Secret<std::int64_t> round(std::span<const double> centres);

 private:
  struct Trial {
    std::int64_t value;
    double chance;  ///< It is accepted with this probability.
    bool accepted;
  };

  /// Returns the two words of one trial.
  const std::uint64_t* trial_words();
  /// Proposes an integer for the centre floor + fraction.
  Trial trial(std::int64_t floor, double fraction);

  const IntegerSampler* sampler_;
  Trace* trace_;
  Secret<std::int64_t> wide_;
  std::size_t wide_used_ = 0;
  Stream stream_;
  std::uint32_t block_ = 0;
  Secret<std::uint64_t> words_;
  std::size_t words_used_;
};

}  // namespace latcrypt::lattice
