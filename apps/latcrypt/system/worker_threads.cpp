#include "system/worker_threads.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <system_error>
#include <thread>

#include "system/process.hpp"
#include "terminal/advice.hpp"
#include "terminal/console.hpp"

namespace latcrypt::cli {
namespace {

unsigned usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? static_cast<unsigned>(CPU_COUNT(&cores)) : 1;
}

}  // namespace

WorkerThreads::WorkerThreads(Session& session, std::size_t most) : session_(session) {
  ContextOptions options = session.context_options();
  const unsigned threads = options.threads != 0 ? options.threads : usable_cores();
  // On a GPU, the workers share the host's hashing. Each of them holds memory on the card.
  constexpr std::size_t kMostOnGpu = 4;
  if (options.backend == BackendChoice::cuda) most = std::min(most, kMostOnGpu);
  const auto workers = static_cast<unsigned>(std::min<std::size_t>(threads, most));
  if (workers < 2) return;
  if (options.backend == BackendChoice::automatic) options.backend = BackendChoice::cpu;
  options.threads = threads / workers;
  while (contexts_.size() < workers) {
    contexts_.emplace_back(options).on_warning(
        [](const Error& warning) { console::warning(with_advice(warning)); });
  }
}

void WorkerThreads::for_each(std::size_t count,
                             const std::function<void(std::size_t, std::size_t)>& body) const {
  std::atomic<std::size_t> next{0};
  std::atomic<bool> failed{false};
  std::exception_ptr failure;
  const auto work = [&](std::size_t worker) {
    try {
      for (std::size_t i = next++; i < count && !failed; i = next++) {
        while (DeferredSignals::one_is_waiting()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
        body(worker, i);
      }
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  };
  std::vector<std::thread> threads;
  threads.reserve(size());
  try {
    while (threads.size() + 1 < size()) threads.emplace_back(work, threads.size() + 1);
  } catch (const std::system_error&) {
    console::detail("going on with fewer threads, since no more could be started");
  }
  work(0);
  for (std::thread& thread : threads) thread.join();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace latcrypt::cli
