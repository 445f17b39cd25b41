#pragma once

#include <string>
#include <vector>

#include "api/ipfe/user.hpp"

namespace latcrypt::api {

struct ModelState {
  svm::Model model;
  /// The name of the source that it was loaded from, if that had one.
  std::string origin;
};

namespace ipfe {

// Both throw Cause::request.

/// The length, the norm and the bound on y that a model needs.
Layout layout_for(const svm::Model& model, const math::ModelOptions& options);

struct RoundedModel {
  std::vector<std::int64_t> vectors;
  Classifier classifier;
};

/// The model at the finest precision that the parameters have room for.
RoundedModel round_model(const svm::Model& model, const Params& params);

}  // namespace ipfe
}  // namespace latcrypt::api
