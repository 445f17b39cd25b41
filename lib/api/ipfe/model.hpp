#pragma once

#include <string>
#include <vector>

#include "api/ipfe/user.hpp"

namespace latcrypt::api {

struct ModelState {
  svm::Model model;
  /// This names the source that it was loaded from, if that had one.
  std::string origin;
};

namespace ipfe {

// These functions throw Cause::request.

/// A bound that is not given comes from the model's support vectors.
rows::Grid x_grid_for(const svm::Model& model, const math::Range& x);
/// Finds the length, the norm and the bound on y that a model needs. A `length` of 0 is left to the model.
Layout layout_for(const svm::Model& model, std::size_t length, const rows::Grid& x);

struct RoundedModel {
  std::vector<std::int64_t> vectors;
  Classifier classifier;
};

/// Rounds the model to the finest precision that the parameters have room for.
RoundedModel round_model(const svm::Model& model, const Params& params);

}  // namespace ipfe
}  // namespace latcrypt::api
