#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace latcrypt::ipfe {

/// Returns the dimension of the span of vectors that lie one after the other: a key for them reveals a row's
/// projection on it. It is taken modulo the prime 2^61 - 1, so it is too low only if that divides every
/// largest minor.
std::size_t rank_of(std::span<const std::int64_t> vectors, std::size_t length);

}  // namespace latcrypt::ipfe
