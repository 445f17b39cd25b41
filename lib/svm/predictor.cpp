#include "svm/predictor.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "svm/weights.hpp"

namespace latcrypt::svm {
namespace {

double power(double base, int exponent) {
  double result = 1;
  for (; exponent != 0; exponent /= 2, base *= base) {
    if (exponent % 2 == 1) result *= base;
  }
  return result;
}

double weighted_sum(const Model& model, std::size_t decision, std::span<const double> kernels) {
  double sum = 0;
  for (const Run& run : model.runs[decision]) {
    for (std::size_t s = run.first; s < run.first + run.count; ++s)
      sum += model.coefficients[run.row][s] * kernels[s];
  }
  return sum;
}

// This writes a number as %.17g does, in any locale.
void append(std::string& text, double value) {
  std::array<char, 32> buffer{};
  text.append(buffer.data(),
              std::to_chars(buffer.begin(), buffer.end(), value, std::chars_format::general, 17).ptr);
}

}  // namespace

Predictor::Predictor(const Model& model, std::span<const std::int64_t> vectors, long double x_step,
                     long double y_step)
    : model_(model),
      x_step_(x_step),
      product_step_(x_step * y_step),
      vector_norms_(Weights::count_for(model)) {
  const std::size_t length = vectors.size() / vector_norms_.size();
  for (std::size_t i = 0; i < vectors.size(); ++i) {
    const long double entry = static_cast<long double>(vectors[i]) * y_step;
    vector_norms_[i / length] += entry * entry;
  }
}

double Predictor::kernel(const Products& products, std::size_t vector, std::size_t row) const {
  const long double product =
      static_cast<long double>(products.values[vector * products.stride + row]) * product_step_;
  if (model_.kernel == Kernel::linear) return static_cast<double>(product);
  if (model_.kernel == Kernel::rbf) {
    const long double distance =
        products.norms[row] * x_step_ * x_step_ - 2 * product + vector_norms_[vector];
    return std::exp(-model_.gamma * static_cast<double>(distance));
  }
  const double argument = model_.gamma * static_cast<double>(product) + model_.coef0;
  return model_.kernel == Kernel::sigmoid ? std::tanh(argument) : power(argument, model_.degree);
}

Secret<double> Predictor::decide(const Products& products) const {
  const std::size_t count = model_.runs.size();
  Secret<double> decisions(products.rows * count);
  Secret<double> kernels(vector_norms_.size());
  for (std::size_t row = 0; row < products.rows; ++row) {
    for (std::size_t k = 0; k < kernels.size(); ++k) kernels[k] = kernel(products, k, row);
    for (std::size_t decision = 0; decision < count; ++decision) {
      const double sum =
          model_.kernel == Kernel::linear ? kernels[decision] : weighted_sum(model_, decision, kernels);
      decisions[row * count + decision] = sum - model_.rho[decision];
    }
  }
  return decisions;
}

// Each pair of classes gives one vote, and a tie goes to the class that the model lists first.
double Predictor::predict(std::span<const double> decisions) const {
  if (model_.task == Task::regression) return decisions.front();
  if (model_.task == Task::one_class) return decisions.front() > 0 ? 1 : -1;
  std::vector<std::size_t> votes(model_.labels.size());
  std::size_t pair = 0;
  for (std::size_t i = 0; i < votes.size(); ++i) {
    for (std::size_t j = i + 1; j < votes.size(); ++j) ++votes[decisions[pair++] > 0 ? i : j];
  }
  return model_.labels[static_cast<std::size_t>(std::ranges::max_element(votes) - votes.begin())];
}

std::string Predictor::lines(const Products& products, bool scores) const {
  const Secret<double> all = decide(products);
  const std::size_t count = model_.runs.size();
  std::string text;
  for (std::size_t row = 0; row < products.rows; ++row) {
    const std::span<const double> decisions = std::span(all).subspan(row * count, count);
    if (scores) {
      for (std::size_t i = 0; i < count; ++i) {
        if (i != 0) text += ',';
        append(text, decisions[i]);
      }
    } else {
      append(text, predict(decisions));
    }
    text += '\n';
  }
  return text;
}

}  // namespace latcrypt::svm
