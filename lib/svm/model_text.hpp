#pragma once

#include <string>

#include "latcrypt/stream.hpp"

namespace latcrypt::svm {

struct ModelText {
  std::string type_name;
  std::string kernel_name;
  /// The text has one spelling, and every count and number is checked. libsvm believes its input, so it gets
  /// nothing else.
  std::string whole;
  /// See Model::outline.
  std::string outline;
};

/// Throws Cause::request.
ModelText check_model(Source& in);

}  // namespace latcrypt::svm
