#include "base/thread_pool.hpp"

#include <sched.h>

#include <algorithm>
#include <cfenv>
#include <chrono>
#include <utility>

#include "base/signals.hpp"

namespace latcrypt {
namespace {

unsigned usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? static_cast<unsigned>(CPU_COUNT(&cores)) : 1;
}

// Loops come in quick succession, and waking a sleeping thread takes longer than many of them last.
void await_change(const std::atomic<unsigned>& value, unsigned old) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::microseconds(100);
  while (value == old && std::chrono::steady_clock::now() < deadline) {
  }
  value.wait(old);
}

}  // namespace

ThreadPool::ThreadPool(unsigned threads) : size_(threads == 0 ? usable_cores() : threads) {}

ThreadPool::~ThreadPool() {
  stopping_ = true;
  ++generation_;
  generation_.notify_all();
  for (std::thread& worker : workers_) worker.join();
}

void ThreadPool::start_workers(std::size_t count) {
  if (workers_.size() >= count || start_failed_) return;
  const BlockedSignals inherited;
  try {
    while (workers_.size() < count) workers_.emplace_back([this] { worker_loop(); });
  } catch (const std::exception&) {
    start_failed_ = true;  // The threads that did start, or the caller alone, do the work.
  }
}

void ThreadPool::run(const Loop& loop) {
  if (size_ == 1 || loop.count < 2 || busy_.exchange(true)) {
    for (std::size_t i = 0; i < loop.count; ++i) loop.call(loop.body, i);
    return;
  }
  start_workers(std::min<std::size_t>(size_, loop.count) - 1);
  next_ = 0;
  loop_ = &loop;
  ++generation_;
  generation_.notify_all();
  run_chunks(loop);

  // A worker announces itself before it reads loop_, so after these two steps none can still reach `loop`.
  loop_ = nullptr;
  for (unsigned active = active_workers_; active != 0; active = active_workers_)
    await_change(active_workers_, active);
  const std::exception_ptr failure = std::exchange(failure_, nullptr);
  busy_ = false;
  if (failure) std::rethrow_exception(failure);
}

void ThreadPool::beside(const std::function<void()>& side, const std::function<void()>& main) {
  if (size_ == 1 || side_task_posted_.exchange(true)) return side(), main();
  const unsigned done = side_tasks_done_;
  if (!busy_.exchange(true)) {
    start_workers(1);
    busy_ = false;
  }
  side_task_ = &side;
  ++generation_;
  generation_.notify_all();
  std::exception_ptr failure;
  try {
    main();
  } catch (...) {
    failure = std::current_exception();
  }
  run_side_task();
  await_change(side_tasks_done_, done);
  if (side_task_failure_) failure = std::exchange(side_task_failure_, nullptr);
  side_task_posted_ = false;
  if (failure) std::rethrow_exception(failure);
}

void ThreadPool::run_side_task() {
  const std::function<void()>* task = side_task_.exchange(nullptr);
  if (task == nullptr) return;
  try {
    (*task)();
  } catch (...) {
    side_task_failure_ = std::current_exception();
  }
  ++side_tasks_done_;
  side_tasks_done_.notify_one();
}

void ThreadPool::worker_loop() {
  std::fesetenv(FE_DFL_ENV);  // A thread inherits its rounding mode, and the trapdoor's bits depend on it.
  for (unsigned seen = generation_; !stopping_; seen = generation_) {
    run_side_task();
    ++active_workers_;
    if (const Loop* loop = loop_) run_chunks(*loop);
    if (--active_workers_ == 0) active_workers_.notify_one();
    await_change(generation_, seen);
  }
}

// This is guided scheduling: each chunk is a share of what is left, so chunks shrink to single items.
void ThreadPool::run_chunks(const Loop& loop) {
  for (std::size_t first = next_; first < loop.count; first = next_) {
    const std::size_t last =
        first + std::max<std::size_t>(1, (loop.count - first) / (std::size_t{2} * size_));
    if (!next_.compare_exchange_weak(first, last)) continue;
    try {
      for (std::size_t i = first; i < last; ++i) loop.call(loop.body, i);
    } catch (...) {
      const std::lock_guard lock(failure_mutex_);
      failure_ = std::current_exception();
      next_ = loop.count;
    }
  }
}

}  // namespace latcrypt
