#pragma once

#include <cstddef>
#include <string_view>

#include "compact_math/params.hpp"
#include "file/value.hpp"

namespace latcrypt::compact::files {

inline constexpr std::string_view kScheme = "kpabe-compact";
/// A handle keeps up to this much of hashed wires for a batch, and as much of transformed edges.
inline constexpr std::size_t kCacheBytes = std::size_t{8} << 20U;
/// With these limits a file's list fits in the first piece that a proxy reads of it.
inline constexpr std::size_t kMaxWires = 8192;
inline constexpr std::size_t kMaxHolderWires = 4096;

file::Value params_value(const Params& params);
/// Throws Cause::damaged unless `stored` is one of the three sets.
Params read_params(const file::Value& stored);
/// Returns the set for a schema of so many wires, or refuses the schema.
Params params_for_schema(std::size_t wires);

/// Estimates for api::Work: to encrypt so many wires, and to sample so many edges.
double wires_work(std::size_t wires);
double edges_work(std::size_t edges);

}  // namespace latcrypt::compact::files
