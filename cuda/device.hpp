#pragma once

#include <cuda_runtime.h>

#include <atomic>
#include <cstddef>
#include <string>

namespace latcrypt::cuda {

/// Throws Cause::unavailable unless a call to the CUDA runtime succeeded. `action` completes "cannot ...".
void check(cudaError_t status, const char* action);

/// A Device is one card, and the stream that puts all of a back end's work on it in order.
class Device {
 public:
  /// Throws Cause::unavailable, with the reason, if there is no such card or it is too old.
  explicit Device(int number);
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device();

  [[nodiscard]] std::string name() const { return properties_.name; }
  [[nodiscard]] std::size_t memory() const { return properties_.totalGlobalMem; }
  [[nodiscard]] unsigned multiprocessors() const {
    return static_cast<unsigned>(properties_.multiProcessorCount);
  }
  [[nodiscard]] cudaStream_t stream() const { return stream_; }

  /// Makes this the calling thread's card.
  void select() const;
  /// Waits for the stream.
  void wait() const;
  /// Says whether the process is ending, and the runtime has already taken back all its memory.
  [[nodiscard]] bool gone() const noexcept;

  /// Selects the card and makes the call, for callers that must not throw. The next select() reports a
  /// failure.
  template <class Call>
  void attempt(const Call& call) const noexcept {
    cudaError_t status = cudaSetDevice(number_);
    if (status == cudaSuccess) status = call();
    if (status != cudaSuccess) postponed_ = status;
  }

 private:
  int number_;
  cudaDeviceProp properties_{};
  cudaStream_t stream_ = nullptr;
  mutable std::atomic<cudaError_t> postponed_ = cudaSuccess;
};

}  // namespace latcrypt::cuda
