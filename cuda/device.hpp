#pragma once

#include <cuda_runtime.h>

#include <atomic>
#include <cstddef>
#include <string>

namespace latcrypt::cuda {

/// Throws Cause::unavailable, with one of the GPU's reasons, unless a call to the CUDA runtime succeeded.
/// `action` completes "cannot ...".
void check(cudaError_t status, const char* action);

/// Remembers the calling thread's CUDA context, or that it has none, and puts that back at the end.
///
/// cudaSetDevice cannot do this: on a thread that never chose a card, it would start card 0.
class SavedContext {
 public:
  SavedContext() noexcept;
  SavedContext(const SavedContext&) = delete;
  SavedContext& operator=(const SavedContext&) = delete;
  ~SavedContext();

 private:
  void* context_ = nullptr;
  bool saved_;
};

/// A Device is one card, and the stream that puts all of a back end's work on it in order.
class Device {
 public:
  /// While it lives, the calling thread's CUDA calls go to this card.
  class Selection {
   public:
    explicit Selection(const Device& device);

   private:
    SavedContext callers_;
  };

  /// Throws Cause::unavailable, with the reason, if there is no such card or it cannot be used.
  explicit Device(int number);
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device();

  [[nodiscard]] std::string name() const { return properties_.name; }
  /// Returns the bytes that other programs had left free when the card was opened.
  [[nodiscard]] std::size_t memory() const { return free_bytes_; }
  [[nodiscard]] unsigned multiprocessors() const {
    return static_cast<unsigned>(properties_.multiProcessorCount);
  }
  [[nodiscard]] std::size_t resident_threads() const {
    return std::size_t{multiprocessors()} * static_cast<unsigned>(properties_.maxThreadsPerMultiProcessor);
  }
  /// Says whether the card has cooperative launches, whose blocks may wait for each other.
  [[nodiscard]] bool launches_together() const { return properties_.cooperativeLaunch != 0; }
  [[nodiscard]] cudaStream_t stream() const { return stream_; }

  /// Waits for the stream.
  void wait() const;
  /// Says whether the process is ending, and the runtime has already taken back all its memory.
  [[nodiscard]] bool gone() const noexcept;

  /// Makes the call on this card, for callers that must not throw. The next Selection reports a failure.
  template <class Call>
  void attempt(const Call& call) const noexcept {
    const SavedContext callers;
    cudaError_t status = cudaSetDevice(number_);
    if (status == cudaSuccess) status = call();
    if (status != cudaSuccess) postponed_ = status;
  }

 private:
  int number_;
  cudaDeviceProp properties_{};
  std::size_t free_bytes_ = 0;
  cudaStream_t stream_ = nullptr;
  mutable std::atomic<cudaError_t> postponed_ = cudaSuccess;
};

}  // namespace latcrypt::cuda
