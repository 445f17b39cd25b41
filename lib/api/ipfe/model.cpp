#include "api/ipfe/model.hpp"

#include <cmath>

#include "base/text.hpp"
#include "svm/weights.hpp"

namespace latcrypt::api::ipfe {
namespace {

using svm::Weights;

double largest_x(const rows::Grid& x) { return static_cast<double>(x.step().value() * x.bound()); }

rows::Grid whole_numbers_to(std::uint64_t bound) { return {"y", std::to_string(bound), ""}; }

void check_features(const svm::Model& model, const rows::Columns& columns) {
  if (columns.first_index != 0 && model.uses_index_zero()) {
    refuse("the model has a feature 0, but the rows start at 1; run setup ipfe --model with this model");
  }
  if (model.end_index() > columns.first_index + columns.length) {
    refuse("the model has a feature " + std::to_string(model.end_index() - 1) + ", past the length " +
           std::to_string(columns.length) + " that setup was given");
  }
}

rows::Columns columns_for(const svm::Model& model, std::size_t length) {
  const std::size_t first = model.uses_index_zero() ? 0 : 1;
  const rows::Columns columns{length != 0 ? length : std::max(model.end_index(), first + 1) - first, first,
                              true};
  if (columns.length > kMaxLength) {
    refuse("the length would be " + std::to_string(columns.length) + ", but the limit is " +
           std::to_string(kMaxLength));
  }
  check_features(model, columns);
  if (Weights::count_for(model) * columns.length * sizeof(std::int64_t) > math::Params::kMaxKeyBytes) {
    refuse("the model's vectors would take over 2 GiB in a key");
  }
  return columns;
}

std::string default_max_x(const svm::Model& model) {
  return std::to_string(std::llrint(std::clamp(std::ceil(model.largest_entry()), 1.0, 1e18)));
}

// Half the tolerance, so that keygen's own choice of a place cannot fall just short.
std::uint64_t least_bound(const Weights& weights, double max_x) {
  const int finest = weights.finest_place(UINT64_MAX);
  for (int place = Weights::kMaxPlace - 1; place >= finest; --place) {
    if (weights.error(place, max_x) <= svm::kTolerance / 2)
      return std::max<std::uint64_t>(static_cast<std::uint64_t>(weights.largest(place)), 1);
  }
  refuse(
      "no precision keeps this model's decision values within 0.0001; train it on scaled data, or lower "
      "--max-x");
}

// Room that takes no more primes costs little time. It buys more digits, and admits a model that was trained
// again.
std::uint64_t roomier_bound(const math::Bounds& bounds) {
  const std::optional<math::Params> least = math::Params::smallest_for(bounds);
  for (const std::uint64_t factor : {200U, 20U, 2U}) {
    const auto roomy = math::Params::smallest_for({bounds.length, bounds.x, factor * bounds.y});
    if (least && roomy && roomy->ring().words() == least->ring().words()) return factor * bounds.y;
  }
  return bounds.y;
}

}  // namespace

Layout layout_for(const svm::Model& model, const math::ModelOptions& options) {
  const rows::Columns columns = columns_for(model, options.length);
  const std::string max = options.x.max.empty() ? default_max_x(model) : options.x.max;
  const rows::Grid x("x", max, options.x.step);
  Layout layout{columns, x, whole_numbers_to(least_bound(Weights(model, columns), largest_x(x))),
                model.kernel == svm::Kernel::rbf};
  layout.y = whole_numbers_to(roomier_bound(layout.bounds()));
  return layout;
}

RoundedModel round_model(const svm::Model& model, const Params& params) {
  const Layout& layout = params.layout;
  check_features(model, layout.columns);
  if (model.kernel == svm::Kernel::rbf && !layout.norm) {
    refuse("an RBF kernel needs rows that carry their norm; run setup ipfe --model with this model");
  }
  if (Weights::count_for(model) > User::max_vectors(params)) {
    refuse("the model has more vectors than the " + std::to_string(User::max_vectors(params)) +
           " that fit a key");
  }
  const Weights weights(model, layout.columns);
  const int place = weights.finest_place(layout.y.bound());
  const double error = weights.error(place, largest_x(layout.x));
  if (weights.largest(place) > static_cast<double>(layout.y.bound()) || error > svm::kTolerance) {
    refuse(
        "the bound on y is too small to keep this model's decision values within 0.0001; run setup ipfe "
        "--model with this model");
  }
  MemorySource outline(bytes_of(model.outline));
  return {weights.rounded(place),
          {svm::Model::read(outline),
           {1, place},
           std::ceil(error * Classifier::kErrorUnits) / Classifier::kErrorUnits}};
}

}  // namespace latcrypt::api::ipfe
