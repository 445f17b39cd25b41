#pragma once

#include "cuda/kernels/parameters.hpp"

namespace latcrypt::cuda {

/// One instruction moves four adjacent words.
struct alignas(16) Quad {
  Word at[4];
};

__device__ __forceinline__ Quad& quad_at(Word* words) { return *reinterpret_cast<Quad*>(words); }
__device__ __forceinline__ const Quad& quad_at(const Word* words) {
  return *reinterpret_cast<const Quad*>(words);
}

/// Returns x - bound if that is not negative, else x. A GPU's minimum takes constant time.
__device__ __forceinline__ Word lower(Word x, Word bound) { return min(x, x - bound); }

__device__ __forceinline__ Word Field::residue(Word x) const { return lower(lower(x, 2 * p), p); }

__device__ __forceinline__ Word Field::scale(Word x, Multiplier w) const {
  return x * w.value - __umulhi(x, w.companion) * p;
}

// The sum is below (p + 1)^2, so its top fits a word, and Barrett's estimate is short by less than 2.5.
__device__ __forceinline__ Word Field::multiply_add(Word a, Word b, Word c) const {
  const std::uint64_t sum = std::uint64_t{a} * b + c;
  const Word top = __funnelshift_r(static_cast<Word>(sum), static_cast<Word>(sum >> 32U), shift);
  return static_cast<Word>(sum) - __umulhi(top, barrett) * p;
}

}  // namespace latcrypt::cuda
