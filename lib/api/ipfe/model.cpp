#include "api/ipfe/model.hpp"

#include <cmath>

#include <fmt/core.h>
#include "base/text.hpp"
#include "latcrypt/reason.hpp"
#include "svm/weights.hpp"

namespace latcrypt::api::ipfe {
namespace {

using svm::Weights;

double largest_x(const rows::Grid& x) { return static_cast<double>(x.step().value() * x.bound()); }

rows::Grid whole_numbers_to(std::uint64_t bound) { return {"y", std::to_string(bound), ""}; }

void check_features(const svm::Model& model, const rows::Columns& columns) {
  if (columns.first_index != 0 && model.uses_index_zero()) {
    refuse("the model has a feature 0, but the rows start at 1", Reason::model_needs_setup);
  }
  if (model.end_index() > columns.first_index + columns.length) {
    refuse(fmt::format("the model has a feature {}, past the length {} that the authority was given",
                       model.end_index() - 1, columns.length));
  }
}

rows::Columns columns_for(const svm::Model& model, std::size_t length) {
  const std::size_t first = model.uses_index_zero() ? 0 : 1;
  const rows::Columns columns{length != 0 ? length : std::max(model.end_index(), first + 1) - first, first,
                              true};
  if (columns.length > kMaxLength) {
    refuse(fmt::format("the length would be {}, but the limit is {}", columns.length, kMaxLength));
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

// This allows half the tolerance, so that round_model()'s own choice of a place cannot fall just short.
std::uint64_t least_bound(const Weights& weights, double max_x) {
  const int finest = weights.finest_place(UINT64_MAX);
  for (int place = Weights::kMaxPlace - 1; place >= finest; --place) {
    if (weights.error(place, max_x) <= svm::kTolerance / 2)
      return std::max<std::uint64_t>(static_cast<std::uint64_t>(weights.largest(place)), 1);
  }
  refuse("no precision keeps this model's decision values within 0.0001; train it on scaled data",
         Reason::model_too_sensitive);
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

rows::Grid x_grid_for(const svm::Model& model, const math::Range& x) {
  return {"x", x.max.empty() ? default_max_x(model) : x.max, x.step};
}

Layout layout_for(const svm::Model& model, std::size_t length, const rows::Grid& x) {
  const rows::Columns columns = columns_for(model, length);
  Layout layout{columns, x, whole_numbers_to(least_bound(Weights(model, columns), largest_x(x))),
                model.kernel == svm::Kernel::rbf};
  layout.y = whole_numbers_to(roomier_bound(layout.bounds()));
  return layout;
}

RoundedModel round_model(const svm::Model& model, const Params& params) {
  const Layout& layout = params.layout;
  check_features(model, layout.columns);
  if (model.kernel == svm::Kernel::rbf && !layout.norm) {
    refuse("an RBF kernel needs rows that carry their norm", Reason::model_needs_setup);
  }
  if (Weights::count_for(model) > User::max_vectors(params)) {
    refuse(fmt::format("the model has more vectors than the {} that fit a key", User::max_vectors(params)));
  }
  const Weights weights(model, layout.columns);
  const int place = weights.finest_place(layout.y.bound());
  const double error = weights.error(place, largest_x(layout.x));
  if (weights.largest(place) > static_cast<double>(layout.y.bound()) || error > svm::kTolerance) {
    refuse("the bound on y is too small to keep this model's decision values within 0.0001",
           Reason::model_needs_setup);
  }
  MemorySource outline(bytes_of(model.outline));
  return {weights.rounded(place),
          {svm::Model::read(outline),
           {1, place},
           std::ceil(error * Classifier::kErrorUnits) / Classifier::kErrorUnits}};
}

}  // namespace latcrypt::api::ipfe
