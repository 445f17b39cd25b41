#pragma once

#include "cuda/kernels/transform.hpp"

namespace latcrypt::cuda {

/// Turns Coefficients into the Slots of one of their digits.
template <unsigned kLogN>
__device__ __forceinline__ void transform_digit(Values<kLogN>& x, const Digit digit, const Field& field) {
#pragma unroll
  for (Word& value : x) value = field.p + static_cast<Word>(digit.of(value));
  __syncthreads();
  to_slots<kLogN>(x, field);
}

}  // namespace latcrypt::cuda
