#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <list>
#include <mutex>

#include "backend/algebra.hpp"

namespace latcrypt {

/// Slices cuts a job of many independent items into pieces that suit a back end. On a CPU each thread takes
/// whole slices, which stay in its own cache through all the steps. A device takes one after the other.
class Slices {
 public:
  /// Each item occupies `bytes_each` on the back end. A slice has `least` items or more, but for the last.
  Slices(Backend& backend, std::size_t items, std::size_t bytes_each, std::size_t least = 1)
      : backend_(&backend), items_(items) {
    const std::size_t threads = backend.slices_at_once();
    // With too few slices to keep the threads level, they share each operation instead.
    side_by_side_ = threads > 1 && items >= 2 * threads * least;
    size_ = backend.slice_bytes() / bytes_each;
    if (side_by_side_) size_ = std::min(size_ / threads, items / (4 * threads));
    size_ = std::max(size_ - size_ % least, least);
  }

  /// Lets several threads feed a device, for a job in which the host has much to do for each item.
  [[nodiscard]] Slices overlapped() const {
    Slices fed = *this;
    fed.feeders_ = backend_->feeding_threads();
    return fed;
  }

  /// Calls body(first, count) for each slice, on any thread. They start in order.
  template <class Body>
  void for_each(const Body& body) const {
    const std::size_t count = (items_ + size_ - 1) / size_;
    std::atomic<std::size_t> next = 0;
    const auto take_next = [&](std::size_t /*turn*/) {
      const std::size_t first = next.fetch_add(size_);
      body(first, std::min(size_, items_ - first));
    };
    if (side_by_side_) return backend_->threads().for_each(count, take_next);
    // Inside a loop each thread copies alone, which only several whole slices make up for.
    if (feeders_ > 1 && 2 * count >= feeders_ && count > 1) {
      std::atomic<std::size_t> turns = 0;
      return backend_->threads().for_each(feeders_, [&](std::size_t /*feeder*/) {
        for (std::size_t turn = turns++; turn < count; turn = turns++) take_next(turn);
      });
    }
    for (std::size_t turn = 0; turn < count; ++turn) take_next(turn);
  }

  /// Returns `size` elements, to which add(sum, first, count) has added each slice's share.
  template <Form F, class Add>
  [[nodiscard]] Polys<F> sum(const Ring& ring, std::size_t size, const Add& add) const {
    std::mutex mutex;
    std::list<Polys<F>> idle;  // Each thread at work has a partial sum of its own.
    for_each([&](std::size_t first, std::size_t count) {
      std::list<Polys<F>> own;
      std::unique_lock lock(mutex);
      if (!idle.empty()) own.splice(own.end(), idle, idle.begin());
      lock.unlock();
      if (own.empty()) own.emplace_back(*backend_, ring, size);
      add(own.front(), first, count);
      lock.lock();
      idle.splice(idle.begin(), own);
    });
    if (idle.empty()) return {*backend_, ring, size};
    for (; idle.size() > 1; idle.pop_back()) idle.front() += idle.back();
    return std::move(idle.front());
  }

  /// Says whether holds(first, count) is true of every slice. All are tried, and nothing branches on a
  /// result.
  template <class Holds>
  [[nodiscard]] bool all(const Holds& holds) const {
    std::atomic<std::size_t> failures = 0;
    for_each([&](std::size_t first, std::size_t count) { failures += std::size_t{!holds(first, count)}; });
    return failures == 0;
  }

 private:
  Backend* backend_;
  std::size_t items_;
  bool side_by_side_;
  std::size_t size_;
  std::size_t feeders_ = 1;
};

}  // namespace latcrypt
