#pragma once

#include "cuda/kernels/parameters.hpp"

namespace latcrypt::cuda {

/// A Team is some adjacent blocks that wait for each other, and for no other block. Teams of several blocks
/// need launch_together().
class Team {
 public:
  /// Each team counts arrivals in a cache line of its own.
  static constexpr std::size_t kCounterWords = 32;

  /// The counters are zeros at the launch.
  __device__ Team(unsigned size, Word* counters) : size_(size), counters_(counters) {}

  [[nodiscard]] __device__ unsigned number() const { return blockIdx.x / size_; }
  [[nodiscard]] __device__ unsigned member() const { return blockIdx.x % size_; }

  /// Waits for every thread of the team, and then sees all that they wrote before.
  __device__ __forceinline__ void sync() {
    __syncthreads();
    if (size_ == 1) return;
    arrivals_ += size_;
    if (threadIdx.x == 0) {
      Word* counter = counters_ + number() * kCounterWords;
      __threadfence();
      atomicAdd(counter, 1U);
      // The sign of the difference stays right when the counter wraps.
      while (static_cast<int>(*static_cast<volatile Word*>(counter) - arrivals_) < 0)
        __nanosleep(kPollNanoseconds);
      __threadfence();
    }
    __syncthreads();
  }

 private:
  static constexpr unsigned kPollNanoseconds = 20;

  unsigned size_;
  Word* counters_;
  Word arrivals_ = 0;
};

}  // namespace latcrypt::cuda
