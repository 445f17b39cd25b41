#pragma once

#include <cstddef>
#include <string_view>

#include "file/value.hpp"
#include "kpabe/params.hpp"

namespace latcrypt::api::kpabe {

/// The scheme itself.
namespace math = latcrypt::kpabe;

inline constexpr std::string_view kScheme = "kpabe";
/// The bound on each thing that a handle keeps for a batch: the rows B_i, or a plan's edges.
inline constexpr std::size_t kCacheBytes = std::size_t{256} << 20U;

file::Value params_value(const math::Params& params);
math::Params read_params(const file::Value& stored);

/// Estimates for Work: to encrypt so many wires, and to plan or follow so many nodes.
double wires_work(const math::Params& params, std::size_t wires);
double nodes_work(const math::Params& params, std::size_t nodes);

}  // namespace latcrypt::api::kpabe
