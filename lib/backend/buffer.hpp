#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>
#include <vector>

#include "base/cache_line.hpp"
#include "latcrypt/bytes.hpp"

namespace latcrypt {

class BufferPool;

/// Owns a block of a pool, and gives it back.
class Buffer {
 public:
  Buffer() = default;
  Buffer(BufferPool& pool, void* data, std::size_t size) : data_(data, {&pool, size}) {}

  template <class T>
  [[nodiscard]] T* as() const {
    return static_cast<T*>(data_.get());
  }
  [[nodiscard]] std::size_t size() const { return data_ ? data_.get_deleter().size : 0; }
  /// The buffer must be in host memory.
  [[nodiscard]] ByteSpan bytes() const { return {as<std::uint8_t>(), size()}; }

 private:
  struct GiveBack {
    BufferPool* pool;
    std::size_t size;
    void operator()(void* data) const noexcept;
  };

  std::unique_ptr<void, GiveBack> data_;
};

/// A Memory allocates one kind of memory: the host's, pinned, or a device's.
class Memory {
 public:
  virtual ~Memory() = default;

  /// Returns a block aligned to 64 bytes, or null if there is no room.
  virtual void* obtain(std::size_t size) = 0;
  /// The pool calls this when obtain() fails even with no idle block left. It returns a block, or throws.
  virtual void* last_resort(std::size_t size);
  virtual void clear(void* data, std::size_t size) noexcept = 0;
  virtual void release(void* data) noexcept = 0;
};

/// Keeps blocks for reuse, so that hot paths do not allocate. A block is cleared when it comes back, which
/// both wipes its secrets and makes every Buffer start as zeros.
class BufferPool {
 public:
  BufferPool(std::unique_ptr<Memory> memory, std::size_t idle_limit)
      : memory_(std::move(memory)), idle_limit_(idle_limit) {}
  ~BufferPool() { release_idle(); }

  /// Throws as Memory::last_resort does if there is no room.
  Buffer take(std::size_t size);

 private:
  friend class Buffer;

  struct Block {
    void* data;
    std::size_t size;
  };
  /// A thread returns blocks to a free list of its own, and looks there first. So it seldom waits for a lock,
  /// or takes a block out of another core's cache.
  struct alignas(kCacheLineBytes) FreeList {
    std::mutex mutex;
    std::vector<Block> idle;
  };
  static constexpr std::size_t kFreeLists = 16;

  static std::size_t own_free_list();
  void give_back(void* data, std::size_t size) noexcept;
  void release_idle() noexcept;

  std::unique_ptr<Memory> memory_;
  std::size_t idle_limit_;
  std::atomic<std::size_t> idle_bytes_ = 0;
  std::vector<FreeList> free_lists_{kFreeLists};
};

}  // namespace latcrypt
