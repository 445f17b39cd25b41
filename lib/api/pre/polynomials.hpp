#pragma once

#include <memory>

#include "api/pre/params.hpp"
#include "file/container.hpp"
#include "pre/gsw_noise.hpp"
#include "pre/packed.hpp"

namespace latcrypt::api::pre {

/// What is public about some encrypted polynomials.
struct History {
  Label label;
  const math::Params* params = nullptr;
  unsigned hops = 0;
  /// For Ring-GSW only.
  math::GswNoise noise{};
};

struct PolynomialsState : History {
  /// Leaves `lattice` to be filled. Throws Cause::request for too much of it, or for too much noise.
  PolynomialsState(History history, std::shared_ptr<Backend> owner, std::size_t count);

  std::shared_ptr<Backend> backend;
  math::PackedBuffer lattice;
};

/// How many polynomials a file holds.
std::size_t read_count(const file::Value& header, const math::Params& params);

}  // namespace latcrypt::api::pre
