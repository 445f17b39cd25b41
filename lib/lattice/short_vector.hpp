#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "latcrypt/bytes.hpp"

// Vectors of small integers are packed as fields of `bits` bits: each value plus 2^(bits - 1), lowest bit
// first. The number of values is a multiple of 8, so every string of bytes is exactly one vector.
namespace latcrypt::lattice {

[[nodiscard]] bool fits(std::span<const std::int64_t> values, unsigned bits);
/// The values must fit.
Bytes pack_signed(std::span<const std::int64_t> values, unsigned bits);
void pack_signed(ByteSpan out, std::span<const std::int64_t> values, unsigned bits);
std::vector<std::int64_t> unpack_signed(ByteView bytes, unsigned bits);

/// The sum must be below 2^63.
std::int64_t squared_norm(std::span<const std::int64_t> values);

}  // namespace latcrypt::lattice
