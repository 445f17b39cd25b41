#pragma once

#include <cstddef>
#include <string_view>

#include "bgg_math/params.hpp"
#include "file/value.hpp"

namespace latcrypt::bgg::files {

inline constexpr std::string_view kScheme = "kpabe";
/// The bound on each thing that a handle keeps for a batch: the rows B_i, or a plan's edges.
inline constexpr std::size_t kCacheBytes = std::size_t{256} << 20U;

file::Value params_value(const Params& params);
Params read_params(const file::Value& stored);
/// read_params() for what strangers send to a proxy. A process keeps every ring that it has made, so only the
/// one that setup uses is taken.
Params served_params(const file::Value& stored);

/// Estimates for Work: to encrypt so many wires, and to plan or follow so many nodes.
double wires_work(const Params& params, std::size_t wires);
double nodes_work(const Params& params, std::size_t nodes);
/// Whoever writes or reads a whole ciphertext hashes this many bytes.
double hashed_bytes(const Params& params);

}  // namespace latcrypt::bgg::files
