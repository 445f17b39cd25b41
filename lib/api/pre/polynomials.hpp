#pragma once

#include <memory>

#include "api/pre/params.hpp"
#include "file/container.hpp"
#include "pre/gsw_noise.hpp"
#include "pre/packed.hpp"

namespace latcrypt::api::pre {

/// These facts about some encrypted polynomials are public.
struct Metadata {
  Label label;
  const math::Params* params = nullptr;
  unsigned hops = 0;
  /// Only Ring-GSW tracks its noise.
  math::GswNoise noise{};
};

struct PolynomialsState : Metadata {
  /// Leaves `lattice` to be filled. Throws Cause::request for too many polynomials, or too much noise.
  PolynomialsState(Metadata metadata, std::shared_ptr<Backend> owner, std::size_t count);

  std::shared_ptr<Backend> backend;
  math::PackedBuffer lattice;
};

/// Returns how many polynomials a file holds.
std::size_t read_count(const file::Value& header, const math::Params& params);

}  // namespace latcrypt::api::pre
