#pragma once

// This file is the part of CUDA that the back end uses, in plain C++. Its source compiles against this file
// unchanged.

#include <cstddef>
#include <cstdint>
#include <functional>

#define CUDART_VERSION 13000

#define __host__
#define __device__
#define __global__
#define __shared__
#define __grid_constant__
#define __forceinline__ inline
#define __launch_bounds__(threads, blocks)

struct dim3 {
  unsigned x, y, z;

  constexpr dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1) noexcept
      : x(width), y(height), z(depth) {}
};

// Kernels call these.

inline dim3 threadIdx, blockIdx, gridDim;

void __syncthreads();
void __syncwarp();
/// Other blocks run while a thread sleeps.
void __nanosleep(unsigned nanoseconds);
/// One thread runs at a time, so all see every write at once.
inline void __threadfence() {}
unsigned atomicAdd(unsigned* counter, unsigned value);
unsigned __shfl_xor_sync(unsigned mask, unsigned value, int lanes);

inline unsigned min(unsigned a, unsigned b) { return a < b ? a : b; }
inline unsigned __umulhi(unsigned a, unsigned b) {
  return static_cast<unsigned>(std::uint64_t{a} * b >> 32U);
}
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return static_cast<unsigned>((std::uint64_t{high} << 32U | low) >> shift % 32);
}

// The host calls these.

enum cudaError_t {
  cudaSuccess,
  cudaErrorInvalidValue,
  cudaErrorMemoryAllocation,
  cudaErrorCudartUnloading,
  cudaErrorInvalidConfiguration,
  cudaErrorInsufficientDriver,
  cudaErrorNoDevice,
  cudaErrorInvalidDevice,
  cudaErrorLaunchFailure,
  cudaErrorCooperativeLaunchTooLarge,
  cudaErrorNotSupported,
  cudaErrorStubLibrary,
  cudaErrorDevicesUnavailable,
  cudaErrorNoKernelImageForDevice,
  cudaErrorUnsupportedPtxVersion,
  cudaErrorSystemDriverMismatch,
  cudaErrorCompatNotSupportedOnDevice,
};
enum cudaMemcpyKind { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost, cudaMemcpyDeviceToDevice };
enum cudaMemoryType { cudaMemoryTypeUnregistered, cudaMemoryTypeHost, cudaMemoryTypeDevice };
enum cudaFuncAttribute { cudaFuncAttributeMaxDynamicSharedMemorySize };
inline constexpr unsigned cudaStreamNonBlocking = 1;
inline constexpr unsigned cudaMemAttachGlobal = 1;
inline constexpr unsigned cudaEnableDefault = 0;

using cudaStream_t = struct EmulatedStream*;

struct cudaDeviceProp {
  const char* name;
  std::size_t totalGlobalMem;
  int major;
  int minor;
  int multiProcessorCount;
  int maxThreadsPerMultiProcessor;
  int cooperativeLaunch;
};

struct cudaPointerAttributes {
  cudaMemoryType type;
};

const char* cudaGetErrorString(cudaError_t status);
cudaError_t cudaGetDeviceCount(int* count);
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device);
cudaError_t cudaSetDevice(int device);
cudaError_t cudaDriverGetVersion(int* version);
cudaError_t cudaGetDriverEntryPointByVersion(const char* name, void** function, unsigned version,
                                             unsigned flags);

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaStreamDestroy(cudaStream_t stream);

cudaError_t cudaMalloc(void** data, std::size_t size);
cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total);
cudaError_t cudaMallocManaged(void** data, std::size_t size, unsigned flags);
cudaError_t cudaMallocHost(void** data, std::size_t size);
cudaError_t cudaFree(void* data);
cudaError_t cudaFreeHost(void* data);
cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* data);
cudaError_t cudaMemsetAsync(void* data, int value, std::size_t size, cudaStream_t stream);
cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t size, cudaMemcpyKind kind,
                            cudaStream_t stream);

namespace latcrypt::emulator {

struct Launch {
  dim3 grid;
  dim3 block;
  std::size_t shared_bytes;
  bool cooperative;
  std::function<void()> thread;
};

using KernelName = void (*)();

cudaError_t allow_shared_memory(KernelName kernel, int bytes);
cudaError_t submit(KernelName kernel, const Launch& launch, cudaStream_t stream);
int blocks_for_each_multiprocessor(int threads, std::size_t shared_bytes);

template <class Parameter>
cudaError_t submit(void (*kernel)(Parameter), Launch launch, void** parameters, cudaStream_t stream) {
  static_assert(sizeof(Parameter) <= 4096, "a launch carries at most 4 KiB");
  launch.thread = [kernel, parameter = *static_cast<Parameter*>(*parameters)] { kernel(parameter); };
  return submit(reinterpret_cast<KernelName>(kernel), launch, stream);
}

}  // namespace latcrypt::emulator

template <class Kernel>
cudaError_t cudaFuncSetAttribute(Kernel* kernel, cudaFuncAttribute /*attribute*/, int bytes) {
  return latcrypt::emulator::allow_shared_memory(reinterpret_cast<latcrypt::emulator::KernelName>(kernel),
                                                 bytes);
}

template <class Kernel>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Kernel* /*kernel*/, int threads,
                                                          std::size_t shared_bytes) {
  *blocks = latcrypt::emulator::blocks_for_each_multiprocessor(threads, shared_bytes);
  return cudaSuccess;
}

template <class Kernel>
cudaError_t cudaLaunchKernel(Kernel* kernel, dim3 grid, dim3 block, void** parameters,
                             std::size_t shared_bytes, cudaStream_t stream) {
  return latcrypt::emulator::submit(kernel, {grid, block, shared_bytes, false, {}}, parameters, stream);
}

template <class Kernel>
cudaError_t cudaLaunchCooperativeKernel(Kernel* kernel, dim3 grid, dim3 block, void** parameters,
                                        std::size_t shared_bytes, cudaStream_t stream) {
  return latcrypt::emulator::submit(kernel, {grid, block, shared_bytes, true, {}}, parameters, stream);
}
