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

  /// Runs `main` on this thread and `side` on a free worker, or on this thread too if there is none. Loops in
  /// `main` use the other workers, and that one once `side` has ended. If both throw, the exception is that
  /// of `side`.
  void beside(const std::function<void()>& side, const std::function<void()>& main);

 private:
  struct Loop {
    std::size_t count;
    const void* body;
    void (*call)(const void*, std::size_t);
  };

  void start_workers(std::size_t count);
  void run(const Loop& loop);
  void worker_loop();
  void run_side_task();
  void run_chunks(const Loop& loop);

  unsigned size_;
  std::vector<std::thread> workers_;
  bool start_failed_ = false;
  std::atomic<bool> busy_{false};
  std::atomic<bool> stopping_{false};
  std::atomic<unsigned> generation_{0};
  std::atomic<const Loop*> loop_{nullptr};
  std::atomic<unsigned> active_workers_{0};
  std::atomic<std::size_t> next_{0};
  /// The thread that claims the task sets this back to null.
  std::atomic<const std::function<void()>*> side_task_{nullptr};
  std::atomic<bool> side_task_posted_{false};
  std::atomic<unsigned> side_tasks_done_{0};
  std::exception_ptr side_task_failure_;
  std::mutex failure_mutex_;
  std::exception_ptr failure_;
};

}  // namespace latcrypt
