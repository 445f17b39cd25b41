#pragma once

#include <atomic>
#include <cstddef>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace latcrypt {

/// Runs loops on several threads. The workers start with the first loop that can use them.
class ThreadPool {
 public:
  /// `threads` counts the caller; 0 means one for each core that this process may use.
  explicit ThreadPool(unsigned threads);
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  [[nodiscard]] unsigned size() const { return size_; }

  /// Calls body(i) for each i below `count`, and rethrows an exception if any call threw.
  /// While the pool is busy, as it is inside another loop, the caller does all the work itself.
  template <class Body>
  void for_each(std::size_t count, const Body& body) {
    run({count, &body, [](const void* erased, std::size_t i) { (*static_cast<const Body*>(erased))(i); }});
  }

  /// Calls both, `side` on a worker if one is free. The loops of `main` get the other threads, and that one
  /// too once it is done. If both throw, the exception is that of `side`.
  void beside(const std::function<void()>& side, const std::function<void()>& main);

 private:
  struct Loop {
    std::size_t count;
    const void* body;
    void (*call)(const void*, std::size_t);
  };

  void hire(std::size_t count);
  void run(const Loop& loop);
  void serve();
  void take_errand();
  void take_turns(const Loop& loop);

  unsigned size_;
  std::vector<std::thread> workers_;
  bool hiring_failed_ = false;
  std::atomic<bool> busy_{false};
  std::atomic<bool> stopping_{false};
  std::atomic<unsigned> generation_{0};
  std::atomic<const Loop*> loop_{nullptr};
  std::atomic<unsigned> helping_{0};
  std::atomic<std::size_t> next_{0};
  std::atomic<const std::function<void()>*> errand_{nullptr};  ///< Until a thread takes it.
  std::atomic<bool> errand_posted_{false};
  std::atomic<unsigned> errands_done_{0};
  std::exception_ptr errand_failure_;
  std::mutex failure_mutex_;
  std::exception_ptr failure_;
};

}  // namespace latcrypt
