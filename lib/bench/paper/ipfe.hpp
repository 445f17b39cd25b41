#pragma once

#include <string_view>
#include <vector>

#include "bench/result.hpp"
#include "ipfe/params.hpp"

namespace latcrypt::bench::paper {

/// The paper times its medium size only. On its GPU, keygen and decrypt are for one key in a batch of 591,
/// and its classification makes the keys anew for each row.
std::vector<Published> ipfe_times(std::string_view op, const ipfe::Bounds& bounds);

}  // namespace latcrypt::bench::paper
