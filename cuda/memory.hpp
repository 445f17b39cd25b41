#pragma once

#include <atomic>

#include "backend/buffer.hpp"
#include "base/thread_pool.hpp"
#include "cuda/device.hpp"

namespace latcrypt::cuda {

/// Allocates the card's memory. Clearing is queued on the stream, so it follows the block's last use without
/// a wait.
class DeviceMemory final : public Memory {
 public:
  /// With `spilled`, a full card borrows the host's memory and sets that flag. Without, it throws
  /// Reason::gpu_full.
  DeviceMemory(const Device& device, std::atomic<bool>* spilled) : device_(device), spilled_(spilled) {}

  void* obtain(std::size_t size) override;
  void* last_resort(std::size_t size) override;
  void clear(void* data, std::size_t size) noexcept override;
  void release(void* data) noexcept override;

 private:
  const Device& device_;
  std::atomic<bool>* spilled_;
};

/// Allocates host memory that the card can reach directly.
class PinnedMemory final : public Memory {
 public:
  PinnedMemory(const Device& device, ThreadPool& threads) : device_(device), threads_(threads) {}

  void* obtain(std::size_t size) override;
  void clear(void* data, std::size_t size) noexcept override;
  void release(void* data) noexcept override;

 private:
  const Device& device_;
  ThreadPool& threads_;
};

// One core moves memory at a fraction of the bus's speed, so these two spread large blocks over threads.
void copy_on_threads(ThreadPool& threads, ByteSpan out, ByteView in);
void wipe_on_threads(ThreadPool& threads, ByteSpan bytes) noexcept;

}  // namespace latcrypt::cuda
