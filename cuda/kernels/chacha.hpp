#pragma once

#include <cstdint>

#include "cuda/kernels/parameters.hpp"

namespace latcrypt::cuda {

/// A KeyBlock is one 64-byte block of a key stream.
struct KeyBlock {
  Word words[16];

  [[nodiscard]] __device__ __forceinline__ std::uint64_t wide(std::size_t i) const {
    return std::uint64_t{words[2 * i + 1]} << 32U | words[2 * i];
  }

  __device__ __forceinline__ void quarter_round(unsigned a, unsigned b, unsigned c, unsigned d) {
    const auto mix = [](Word& sum, Word addend, Word& target, unsigned rotation) {
      sum += addend;
      target ^= sum;
      target = target << rotation | target >> (32 - rotation);
    };
    mix(words[a], words[b], words[d], 16);
    mix(words[c], words[d], words[b], 12);
    mix(words[a], words[b], words[d], 8);
    mix(words[c], words[d], words[b], 7);
  }
};

/// Kernels compute a Stream themselves, with ChaCha20 (RFC 8439).
struct DeviceStream {
  const Word* key;  ///< It lies in the card's memory, since nothing can wipe a launch's parameters.
  std::uint64_t index;

  /// Gives the bytes of Stream::at(element).fill(out, part, counter).
  [[nodiscard]] __device__ __forceinline__ KeyBlock block(unsigned element, Word part, Word counter) const {
    const std::uint64_t nonce = index + element;
    const KeyBlock start{{0x61707865, 0x3320646e, 0x79622d32, 0x6b206574, key[0], key[1], key[2], key[3],
                          key[4], key[5], key[6], key[7], counter, static_cast<Word>(nonce),
                          static_cast<Word>(nonce >> 32U), part}};
    KeyBlock state = start;
#pragma unroll 2
    for (unsigned round = 0; round < 20; round += 2) {
#pragma unroll
      for (unsigned i = 0; i < 4; ++i) state.quarter_round(i, 4 + i, 8 + i, 12 + i);
#pragma unroll
      for (unsigned i = 0; i < 4; ++i)
        state.quarter_round(i, 4 + (i + 1) % 4, 8 + (i + 2) % 4, 12 + (i + 3) % 4);
    }
#pragma unroll
    for (unsigned i = 0; i < 16; ++i) state.words[i] += start.words[i];
    return state;
  }
};

}  // namespace latcrypt::cuda
