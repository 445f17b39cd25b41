#include "svm/weights.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace latcrypt::svm {
namespace {

// Past 10^15 steps, a double has no more digits to give.
constexpr double kMostSteps = 1e15;

double power_of_ten(int place) { return std::pow(10.0, place); }

// w is the sum of the support vectors, each times its coefficient.
std::vector<Entry> collapse(const Model& model, const std::vector<Run>& runs, std::size_t end_index) {
  std::vector<double> sums(end_index);
  for (const Run& run : runs) {
    for (std::size_t s = run.first; s < run.first + run.count; ++s) {
      for (const Entry& entry : model.support[s])
        sums[entry.index] += model.coefficients[run.row][s] * entry.value;
    }
  }
  std::vector<Entry> entries;
  for (std::size_t index = 0; index < sums.size(); ++index) {
    if (sums[index] != 0) entries.push_back({index, sums[index]});
  }
  return entries;
}

// Unlike std::max, it keeps an overflow from passing for a small number.
double worse(double a, double b) { return std::isfinite(b) ? std::max(a, b) : INFINITY; }

}  // namespace

std::size_t Weights::count_for(const Model& model) {
  return std::max<std::size_t>(model.kernel == Kernel::linear ? model.runs.size() : model.support.size(), 1);
}

Weights::Weights(const Model& model, const rows::Columns& columns) : model_(model), length_(columns.length) {
  if (model.kernel == Kernel::linear) {
    const std::size_t end_index = model.end_index();
    for (const std::vector<Run>& runs : model.runs) vectors_.push_back(collapse(model, runs, end_index));
  } else {
    vectors_ = model.support;
  }
  vectors_.resize(count_for(model));
  for (std::vector<Entry>& vector : vectors_) {
    for (Entry& entry : vector) {
      entry.index -= columns.first_index;
      largest_ = worse(largest_, std::abs(entry.value));
    }
  }
}

double Weights::largest(int place) const { return std::nearbyint(largest_ * power_of_ten(-place)); }

int Weights::finest_place(std::uint64_t bound) const {
  const double most = std::min(static_cast<double>(bound), kMostSteps);
  int place = -kMaxPlace;
  while (place < kMaxPlace && largest(place) > most) ++place;
  return place;
}

// Each case bounds the kernel's slope.
double Weights::kernel_error(const std::vector<Entry>& vector, int place, double max_x) const {
  const double scale = power_of_ten(-place);
  double product = 0;
  double product_error = 0;
  double squared_shift = 0;
  double squares = static_cast<double>(length_) * max_x * max_x;
  for (const Entry& entry : vector) {
    const double shift = std::abs(std::nearbyint(entry.value * scale) / scale - entry.value);
    product += max_x * (std::abs(entry.value) + shift);
    product_error += max_x * shift;
    squared_shift += shift * shift;
    squares += entry.value * entry.value;
  }
  const double gamma = model_.gamma;
  if (model_.kernel == Kernel::linear) return product_error;
  if (model_.kernel == Kernel::sigmoid) return gamma * product_error;
  if (model_.kernel == Kernel::rbf) {
    // The distance is a small difference of sums of squares, which lose their last bits in a long double.
    const double cancellation =
        4 * static_cast<double>(std::numeric_limits<long double>::epsilon()) * squares;
    return std::sqrt(2 * gamma / std::numbers::e * squared_shift) + gamma * cancellation;
  }
  const double base = gamma * product + std::abs(model_.coef0);
  return model_.degree * std::pow(base, std::max(model_.degree - 1, 0)) * gamma * product_error;
}

double Weights::error(int place, double max_x) const {
  std::vector<double> errors;
  errors.reserve(vectors_.size());
  for (const std::vector<Entry>& vector : vectors_) errors.push_back(kernel_error(vector, place, max_x));
  double worst = 0;
  for (std::size_t decision = 0; decision < model_.runs.size(); ++decision) {
    if (model_.kernel == Kernel::linear) {
      worst = worse(worst, errors[decision]);
      continue;
    }
    double sum = 0;
    for (const Run& run : model_.runs[decision]) {
      for (std::size_t s = run.first; s < run.first + run.count; ++s)
        sum += std::abs(model_.coefficients[run.row][s]) * errors[s];
    }
    worst = worse(worst, sum);
  }
  return worst;
}

std::vector<std::int64_t> Weights::rounded(int place) const {
  const double scale = power_of_ten(-place);
  std::vector<std::int64_t> entries(vectors_.size() * length_);
  for (std::size_t k = 0; k < vectors_.size(); ++k) {
    for (const Entry& entry : vectors_[k])
      entries[k * length_ + entry.index] = std::llrint(entry.value * scale);
  }
  return entries;
}

}  // namespace latcrypt::svm
