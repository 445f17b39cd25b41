#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "svm/model.hpp"

namespace latcrypt::svm {

/// These are the products of some rows with a model's vectors, in steps of both.
struct Products {
  /// That of vector k and row t is values[k * stride + t].
  std::span<const std::int64_t> values;
  std::size_t stride;
  std::size_t rows;
  /// An RBF kernel needs each row's sum of squares, in steps.
  std::span<const long double> norms;
};

/// Finishes what svm-predict does, from the products. Those are its holder's to know, so its time may depend
/// on them.
class Predictor {
 public:
  /// `vectors` are the model's rounded Weights. The model may be an outline, and must outlive this.
  Predictor(const Model& model, std::span<const std::int64_t> vectors, long double x_step,
            long double y_step);

  /// Returns the decision values of the first row, then those of the second, and so on.
  [[nodiscard]] Secret<double> decide(const Products& products) const;
  /// Returns a row's label, or a regression's value, from its decision values.
  [[nodiscard]] double predict(std::span<const double> decisions) const;
  /// Returns a line for each row: its prediction as svm-predict writes it, or its decision values between
  /// commas.
  [[nodiscard]] std::string lines(const Products& products, bool scores) const;

 private:
  [[nodiscard]] double kernel(const Products& products, std::size_t vector, std::size_t row) const;

  const Model& model_;
  // A distance is a small difference of large sums, so its terms have the wider type.
  long double x_step_;
  long double product_step_;
  std::vector<long double> vector_norms_;
};

}  // namespace latcrypt::svm
