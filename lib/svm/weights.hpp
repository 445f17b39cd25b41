#pragma once

#include <cstdint>
#include <vector>

#include "rows/reader.hpp"
#include "svm/model.hpp"

namespace latcrypt::svm {

/// A decision value may be so far from LIBSVM's on the same row.
inline constexpr double kTolerance = 1e-4;

/// Weights are the vectors whose products with a row a model needs: its support vectors, or for a linear
/// model one for each decision value. A key holds them rounded to multiples of 10^place.
class Weights {
 public:
  static constexpr int kMaxPlace = 30;

  /// Counts them for a model or its outline. There is at least one, if only of zeros.
  static std::size_t count_for(const Model& model);

  /// The model must outlive this, and its features must lie within the columns.
  Weights(const Model& model, const rows::Columns& columns);

  /// Returns the largest absolute entry, in multiples of 10^place.
  [[nodiscard]] double largest(int place) const;
  /// Returns the finest place that keeps the entries within a bound.
  [[nodiscard]] int finest_place(std::uint64_t bound) const;
  /// Returns the most that rounding can move a decision value, over all rows with entries up to `max_x`.
  [[nodiscard]] double error(int place, double max_x) const;
  /// The vectors lie one after the other, each as long as a row.
  [[nodiscard]] std::vector<std::int64_t> rounded(int place) const;

 private:
  [[nodiscard]] double kernel_error(const std::vector<Entry>& vector, int place, double max_x) const;

  const Model& model_;
  std::size_t length_;
  /// Their indices count from 0.
  std::vector<std::vector<Entry>> vectors_;
  double largest_ = 0;
};

}  // namespace latcrypt::svm
