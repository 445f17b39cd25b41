#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "latcrypt/stream.hpp"

namespace latcrypt::svm {

enum class Task { classification, one_class, regression };
enum class Kernel { linear, polynomial, rbf, sigmoid };

struct Entry {
  std::size_t index;
  double value;
};

/// This is a run of support vectors that count in one decision value, and the row of coefficients that weighs
/// them.
struct Run {
  std::size_t first;
  std::size_t count;
  std::size_t row;
};

/// A model is what svm-train writes. The sizes of its parts agree, and its numbers are finite.
struct Model {
  static constexpr std::size_t kMaxBytes = std::size_t{256} << 20U;

  /// Throws Cause::request, with the line, for any other text.
  static Model read(Source& in);

  /// These return the largest index of a feature, plus 1, and whether any has the index 0.
  [[nodiscard]] std::size_t end_index() const;
  [[nodiscard]] bool uses_index_zero() const;
  [[nodiscard]] double largest_entry() const;
  [[nodiscard]] bool has_fractions() const;

  Task task = Task::classification;
  Kernel kernel = Kernel::linear;
  int degree = 0;
  double gamma = 0;
  double coef0 = 0;
  std::vector<int> labels;
  std::vector<std::vector<Entry>> support;
  /// Each row has an entry for each support vector.
  std::vector<std::vector<double>> coefficients;
  /// There is a decision value for each pair of classes, or else just one.
  std::vector<double> rho;
  std::vector<std::vector<Run>> runs;

  /// The names are as the file spells them.
  std::string type_name;
  std::string kernel_name;
  /// The outline is a model file with all that is needed beside the products: its support vectors have no
  /// features, and a linear model has none at all.
  std::string outline;
};

}  // namespace latcrypt::svm
