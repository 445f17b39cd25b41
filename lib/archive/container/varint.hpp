#pragma once

#include <cstddef>
#include <cstdint>

#include "file/fields.hpp"

// Unsigned LEB128, for the numbers that come with every row.
namespace latcrypt::archive {

inline constexpr std::size_t kMaxVarintBytes = 10;

/// Returns the end of what it wrote.
inline std::uint8_t* put_varint(std::uint8_t* out, std::uint64_t number) {
  for (; number >= 0x80; number >>= 7U) *out++ = static_cast<std::uint8_t>(number | 0x80U);
  *out++ = static_cast<std::uint8_t>(number);
  return out;
}

/// Takes a number off the front of `in`. Throws Cause::damaged unless it is below 2^63.
inline std::uint64_t take_varint(ByteView& in) {
  std::uint64_t number = 0;
  for (std::size_t i = 0; i < in.size() && i < kMaxVarintBytes - 1; ++i) {
    number |= std::uint64_t{in[i] & 0x7FU} << (7 * i);
    if (in[i] >= 0x80) continue;
    in = in.subspan(i + 1);
    return number;
  }
  file::malformed();
}

}  // namespace latcrypt::archive
