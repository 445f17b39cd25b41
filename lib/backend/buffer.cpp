#include "backend/buffer.hpp"

#include <iterator>
#include <string>

#include "latcrypt/error.hpp"

namespace latcrypt {

void Buffer::GiveBack::operator()(void* data) const noexcept { pool->give_back(data, size); }

Buffer BufferPool::take(std::size_t size) {
  if (size == 0) return {};
  std::unique_lock lock(mutex_);
  if (const auto [first, end] = idle_.equal_range(size); first != end) {
    const auto newest = std::prev(end);  // The likeliest to be in a cache still.
    void* data = newest->second;
    idle_.erase(newest);
    idle_bytes_ -= size;
    return {*this, data, size};
  }
  void* data = memory_->obtain(size);
  if (data == nullptr) {
    release_idle();
    data = memory_->obtain(size);
  }
  lock.unlock();
  if (data == nullptr)
    throw Error(Cause::system, "out of memory for " + std::to_string(size) + " more bytes");
  memory_->clear(data, size);
  return {*this, data, size};
}

void BufferPool::give_back(void* data, std::size_t size) noexcept {
  memory_->clear(data, size);
  if (size > idle_limit_) return memory_->release(data);
  const std::lock_guard lock(mutex_);
  if (idle_bytes_ + size > idle_limit_) release_idle();
  try {
    idle_.emplace(size, data);
    idle_bytes_ += size;
  } catch (const std::bad_alloc&) {
    memory_->release(data);
  }
}

void BufferPool::release_idle() noexcept {
  for (const auto& [size, data] : idle_) memory_->release(data);
  idle_.clear();
  idle_bytes_ = 0;
}

}  // namespace latcrypt
