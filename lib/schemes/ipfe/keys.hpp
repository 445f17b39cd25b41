#pragma once

#include <cstdint>
#include <span>

#include "backend/algebra.hpp"
#include "ipfe/params.hpp"

// The master key is a seed, from which every s_i and e_i is expanded.
namespace latcrypt::ipfe {

/// Derives the seed of the public element a.
Seed public_seed_of(const Seed& master);
Ntt public_element(const Algebra& algebra, const Seed& public_seed);

/// Packs pk_i = a s_i + e_i into `out`, which has params.key_bytes(params.length()) bytes.
void make_public_key(ByteSpan out, Backend& backend, const Params& params, const Seed& master);

/// Packs sk_y, the sum of y_i s_i, for each of the vectors that lie one after the other in `vectors`.
void make_vector_keys(ByteSpan out, Backend& backend, const Params& params, const Seed& master,
                      std::span<const std::int64_t> vectors);

}  // namespace latcrypt::ipfe
