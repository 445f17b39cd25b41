#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <span>

#include "backend/buffer.hpp"
#include "base/thread_pool.hpp"
#include "cuda/device.hpp"

namespace latcrypt::cuda {

/// Moves bytes between the host and the card, for one thread at a time.
///
/// Ordinary host memory goes through a pinned staging area, which fills from the front: sending waits for the
/// card only when that is full. On the card, kernels find host arguments and leave host results in one
/// window, which the order of the stream lets each operation reuse. Both are wiped whenever the host waits.
class Transfers {
 public:
  Transfers(const Device& device, ThreadPool& threads, BufferPool& device_pool, BufferPool& pinned_pool);

  /// Has read `from` when it returns.
  template <class T>
  void send(T* to, std::span<const T> from) {
    send_bytes(reinterpret_cast<std::uint8_t*>(to),
               {reinterpret_cast<const std::uint8_t*>(from.data()), from.size_bytes()});
  }
  /// Has written `to` when it returns.
  template <class T>
  void receive(std::span<T> to, const T* from) {
    receive_bytes({reinterpret_cast<std::uint8_t*>(to.data()), to.size_bytes()},
                  reinterpret_cast<const std::uint8_t*>(from));
  }
  /// Waits for the card, and wipes what has passed through.
  void settle();

  /// Returns the window, as room for `count` items. They last until the next call of this, of receive() or of
  /// settle().
  template <class T>
  [[nodiscard]] T* window(std::size_t count) {
    return static_cast<T*>(open_window(count * sizeof(T)));
  }
  /// Returns room for `count` items that one kernel writes before it reads them. Launches reuse it uncleared,
  /// until settle() wipes it.
  template <class T>
  [[nodiscard]] T* scratch(std::size_t count) {
    if (scratch_.size() < count * sizeof(T)) scratch_ = device_pool_.take(std::bit_ceil(count * sizeof(T)));
    return scratch_.as<T>();
  }
  /// Sends items to the window.
  template <class T>
  [[nodiscard]] const T* stage(std::span<const T> items) {
    T* on_card = window<T>(items.size());
    send(on_card, items);
    return on_card;
  }

  /// Cuts `count` items into slices that fit the window, and calls body(first, size) for each.
  template <class Body>
  void for_each_slice(std::size_t count, std::size_t bytes_each, const Body& body) const {
    const std::size_t most = std::max<std::size_t>(1, window_.size() / bytes_each);
    for (std::size_t first = 0; first < count; first += most) body(first, std::min(most, count - first));
  }

 private:
  void send_bytes(std::uint8_t* to, ByteView from);
  void receive_bytes(ByteSpan to, const std::uint8_t* from);
  void* open_window(std::size_t bytes);
  ByteSpan take_staging(std::size_t bytes);
  void drain_staging();
  void queue_copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) const;

  const Device& device_;
  ThreadPool& threads_;
  BufferPool& device_pool_;
  Buffer scratch_;
  Buffer window_;
  Buffer staging_;
  std::size_t window_used_ = 0;
  std::size_t staging_used_ = 0;
};

}  // namespace latcrypt::cuda
