#pragma once

#include <cuda_runtime.h>

#include <cstddef>

#include "cuda/device.hpp"
#include "cuda/kernels/arithmetic.hpp"

// A kernel is a struct: its members are the launch's parameters, and each thread calls its operator().
namespace latcrypt::cuda {

/// A block has Kernel::kSharedBytes of shared memory.
extern __shared__ Quad shared_memory[];

inline constexpr unsigned kWarp = 32;

/// These are the blocks of kernels that take one position, or a few, for each thread.
struct Pointwise {
  static constexpr unsigned kThreads = 128;
  static constexpr std::size_t kSharedBytes = 0;

  /// A block's x is its element, its y its prime, and its z its place among `threads` threads.
  static dim3 grid(std::size_t elements, std::size_t primes, std::size_t threads) {
    return {static_cast<unsigned>(elements), static_cast<unsigned>(primes),
            static_cast<unsigned>((threads + kThreads - 1) / kThreads)};
  }
  static __device__ __forceinline__ unsigned thread() { return blockIdx.z * kThreads + threadIdx.x; }
};

/// The compiler leaves registers for this many blocks on each multiprocessor. Asking for one keeps it from
/// spilling to make room for more.
template <class Kernel>
inline constexpr unsigned kLeastResidentBlocks = 1;

template <class Kernel>
__global__ void __launch_bounds__(Kernel::kThreads, kLeastResidentBlocks<Kernel>)
    run(const __grid_constant__ Kernel kernel) {
  kernel();
}

template <class Kernel>
void allow_shared_memory() {
  constexpr std::size_t kAllowedUnasked = std::size_t{48} << 10U;
  if (Kernel::kSharedBytes <= kAllowedUnasked) return;
  check(cudaFuncSetAttribute(run<Kernel>, cudaFuncAttributeMaxDynamicSharedMemorySize, Kernel::kSharedBytes),
        "reserve shared memory on the GPU");
}

template <class Kernel>
void launch(const Device& device, dim3 grid, Kernel kernel) {
  allow_shared_memory<Kernel>();
  void* parameters = &kernel;
  check(cudaLaunchKernel(run<Kernel>, grid, Kernel::kThreads, &parameters, Kernel::kSharedBytes,
                         device.stream()),
        "launch a kernel on the GPU");
}

/// Counts the blocks that the card can hold at once.
template <class Kernel>
unsigned resident_blocks(const Device& device) {
  allow_shared_memory<Kernel>();
  int each = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, run<Kernel>, Kernel::kThreads,
                                                      Kernel::kSharedBytes),
        "size a kernel for the GPU");
  return static_cast<unsigned>(each) * device.multiprocessors();
}

/// Launches at most resident_blocks() blocks, which may then wait for each other.
template <class Kernel>
void launch_together(const Device& device, unsigned blocks, Kernel kernel) {
  allow_shared_memory<Kernel>();
  void* parameters = &kernel;
  check(cudaLaunchCooperativeKernel(run<Kernel>, blocks, Kernel::kThreads, &parameters, Kernel::kSharedBytes,
                                    device.stream()),
        "launch a kernel on the GPU");
}

}  // namespace latcrypt::cuda
