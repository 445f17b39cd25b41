#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "latcrypt/bytes.hpp"
#include "ring/modular.hpp"

namespace latcrypt::host {

/// Writes field(0), ..., field(count - 1), each of `bits` <= 60 bits, as one run of a Packing.
template <class Field>
void write_fields(ByteSpan run, std::size_t count, unsigned bits, const Field& field) {
  std::uint8_t* at = run.data();
  std::uint64_t pending = 0;
  unsigned filled = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint64_t value = field(i);
    pending |= value << filled;
    filled += bits;
    if (filled >= 64) {
      std::memcpy(at, &pending, sizeof pending);
      at += sizeof pending;
      filled -= 64;
      pending = value >> (bits - filled);
    }
  }
  std::memcpy(at, &pending, static_cast<std::size_t>(run.data() + run.size() - at));
}

/// Calls take(i, field i) for each field of a run. Returns whether none exceeds `largest` and the padding is
/// zero.
template <class Take>
bool read_fields(ByteView run, std::size_t count, unsigned bits, std::uint64_t largest, const Take& take) {
  if (std::uint32_t word = 0; count == 1 && run.size() == sizeof word) {
    std::memcpy(&word, run.data(), sizeof word);
    take(0, word);
    return word <= largest;
  }
  const std::uint64_t mask = (std::uint64_t{1} << bits) - 1;
  const auto bits_from = [&](std::size_t bit) {
    Uint128 window = 0;
    std::memcpy(&window, run.data() + bit / 8, std::min(sizeof window, run.size() - bit / 8));
    return static_cast<std::uint64_t>(window >> (bit % 8));
  };
  std::uint64_t excess = 0;
  const auto deliver = [&](std::size_t field, std::uint64_t window) {
    excess |= largest - (window & mask);
    take(field, window & mask);
  };
  // One 8-byte load holds a field of up to 57 bits, and stays inside the run until its last few fields.
  const std::size_t quick_bits =
      bits > 57 || run.size() < 8 ? 0 : std::min(count * bits, (run.size() - 8) * 8);
  std::size_t i = 0;
  for (; i * bits < quick_bits; ++i) {
    std::uint64_t window = 0;
    std::memcpy(&window, run.data() + i * bits / 8, sizeof window);
    deliver(i, window >> (i * bits % 8));
  }
  for (; i < count; ++i) deliver(i, bits_from(i * bits));
  return ((excess >> 63U) | bits_from(count * bits)) == 0;
}

}  // namespace latcrypt::host
