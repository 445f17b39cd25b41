#include "backend/buffer.hpp"

#include <algorithm>
#include <iterator>
#include <string>

#include "latcrypt/error.hpp"

namespace latcrypt {

void Buffer::GiveBack::operator()(void* data) const noexcept { pool->give_back(data, size); }

void* Memory::last_resort(std::size_t size) {
  throw Error(Cause::system, "out of memory for " + std::to_string(size) + " more bytes");
}

std::size_t BufferPool::own_free_list() {
  static std::atomic<std::size_t> threads = 0;
  thread_local const std::size_t own = threads++ % kFreeLists;
  return own;
}

Buffer BufferPool::take(std::size_t size) {
  if (size == 0) return {};
  for (std::size_t i = 0, own = own_free_list(); i < kFreeLists; ++i) {
    FreeList& list = free_lists_[(own + i) % kFreeLists];
    const std::lock_guard lock(list.mutex);
    // The newest is the likeliest to be in a cache still.
    const auto block = std::ranges::find(list.idle.rbegin(), list.idle.rend(), size, &Block::size);
    if (block == list.idle.rend()) continue;
    void* data = block->data;
    list.idle.erase(std::next(block).base());
    idle_bytes_ -= size;
    return {*this, data, size};
  }
  void* data = memory_->obtain(size);
  if (data == nullptr) {
    release_idle();
    data = memory_->obtain(size);
  }
  if (data == nullptr) data = memory_->last_resort(size);
  memory_->clear(data, size);
  return {*this, data, size};
}

void BufferPool::give_back(void* data, std::size_t size) noexcept {
  memory_->clear(data, size);
  if (size > idle_limit_) return memory_->release(data);
  if (idle_bytes_ + size > idle_limit_) release_idle();
  FreeList& list = free_lists_[own_free_list()];
  const std::lock_guard lock(list.mutex);
  try {
    list.idle.push_back({data, size});
    idle_bytes_ += size;
  } catch (const std::bad_alloc&) {
    memory_->release(data);
  }
}

void BufferPool::release_idle() noexcept {
  for (FreeList& list : free_lists_) {
    const std::lock_guard lock(list.mutex);
    for (const Block& block : list.idle) {
      memory_->release(block.data);
      idle_bytes_ -= block.size;
    }
    list.idle.clear();
  }
}

}  // namespace latcrypt
