#include "base/thread_pool.hpp"

#include <sched.h>

#include <algorithm>
#include <cfenv>
#include <chrono>
#include <csignal>
#include <utility>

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

// Workers take no signal, so a thread that blocks signals around a temporary file is not bypassed.
void ThreadPool::hire(std::size_t count) {
  if (workers_.size() >= count || hiring_failed_) return;
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  try {
    while (workers_.size() < count) workers_.emplace_back([this] { serve(); });
  } catch (const std::exception&) {
    hiring_failed_ = true;  // The threads that did start, or the caller alone, do the work.
  }
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

void ThreadPool::run(const Loop& loop) {
  if (size_ == 1 || loop.count < 2 || busy_.exchange(true)) {
    for (std::size_t i = 0; i < loop.count; ++i) loop.call(loop.body, i);
    return;
  }
  hire(std::min<std::size_t>(size_, loop.count) - 1);
  next_ = 0;
  loop_ = &loop;
  ++generation_;
  generation_.notify_all();
  take_turns(loop);

  // A worker announces itself before it reads loop_, so after these two steps none can still reach `loop`.
  loop_ = nullptr;
  for (unsigned helping = helping_; helping != 0; helping = helping_) await_change(helping_, helping);
  const std::exception_ptr failure = std::exchange(failure_, nullptr);
  busy_ = false;
  if (failure) std::rethrow_exception(failure);
}

void ThreadPool::beside(const std::function<void()>& side, const std::function<void()>& main) {
  if (size_ == 1 || errand_posted_.exchange(true)) return side(), main();
  const unsigned done = errands_done_;
  if (!busy_.exchange(true)) {
    hire(1);
    busy_ = false;
  }
  errand_ = &side;
  ++generation_;
  generation_.notify_all();
  std::exception_ptr failure;
  try {
    main();
  } catch (...) {
    failure = std::current_exception();
  }
  take_errand();
  await_change(errands_done_, done);
  if (errand_failure_) failure = std::exchange(errand_failure_, nullptr);
  errand_posted_ = false;
  if (failure) std::rethrow_exception(failure);
}

void ThreadPool::take_errand() {
  const std::function<void()>* errand = errand_.exchange(nullptr);
  if (errand == nullptr) return;
  try {
    (*errand)();
  } catch (...) {
    errand_failure_ = std::current_exception();
  }
  ++errands_done_;
  errands_done_.notify_one();
}

void ThreadPool::serve() {
  std::fesetenv(FE_DFL_ENV);  // A thread inherits its rounding mode, and the trapdoor's bits depend on it.
  for (unsigned seen = generation_; !stopping_; seen = generation_) {
    take_errand();
    ++helping_;
    if (const Loop* loop = loop_) take_turns(*loop);
    if (--helping_ == 0) helping_.notify_one();
    await_change(generation_, seen);
  }
}

// Each turn takes a share of what is left: long runs at first, single items at the end.
void ThreadPool::take_turns(const Loop& loop) {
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
