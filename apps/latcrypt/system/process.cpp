#include "system/process.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <mutex>
#include <optional>

namespace latcrypt::cli {
namespace {

std::atomic<int> deferred_signal{0};
std::mutex deferral_mutex;
unsigned deferrals = 0;
std::optional<CaughtSignals> deferring;

// A file that we open could otherwise take the number of a closed stream, and receive our messages. The wrong
// direction keeps the stream as unusable as it was.
void occupy_closed_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

// A short command touches some 250 pages of the heap, and one huge page is quicker to fault in than those.
// Whatever the allocator makes of these calls, nothing depends on it.
void start_heap_at_huge_page() {
#ifndef LATCRYPT_SANITIZED
  constexpr std::size_t kHugePage = std::size_t{2} << 20U;
  // Once glibc has freed a mapped block, it takes all smaller ones from the heap.
  static void* volatile block = std::malloc(3 * kHugePage);
  std::free(block);
  block = std::malloc(2 * kHugePage);
  const std::size_t gap = -reinterpret_cast<std::uintptr_t>(block) % kHugePage;
  if (block != nullptr) madvise(static_cast<char*>(block) + gap, kHugePage, MADV_HUGEPAGE);
  std::free(block);
  block = std::malloc(gap);  // This fills the heap up to the huge page, and is never touched.
#endif
}

}  // namespace

void prepare_process() {
  const rlimit none{0, 0};
  setrlimit(RLIMIT_CORE, &none);
  // The kernel disregards that limit where it pipes dumps to a crash reporter.
  prctl(PR_SET_DUMPABLE, 0);
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  occupy_closed_streams();
  start_heap_at_huge_page();
}

void die_of(int signal) {
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

CaughtSignals::CaughtSignals(void (*handler)(int)) {
  struct sigaction action {};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  for (std::size_t i = 0; i < kSignals.size(); ++i) {
    sigaction(kSignals[i], nullptr, &previous_[i]);
    if (previous_[i].sa_handler != SIG_IGN) sigaction(kSignals[i], &action, nullptr);
  }
}

CaughtSignals::~CaughtSignals() {
  for (std::size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], &previous_[i], nullptr);
}

DeferredSignals::DeferredSignals() {
  const std::lock_guard lock(deferral_mutex);
  if (deferrals++ == 0) deferring.emplace([](int signal) { deferred_signal = signal; });
}

DeferredSignals::~DeferredSignals() {
  const std::lock_guard lock(deferral_mutex);
  if (--deferrals != 0) return;
  deferring.reset();
  if (const int signal = deferred_signal.exchange(0)) std::raise(signal);
}

bool DeferredSignals::one_is_waiting() { return deferred_signal != 0; }

}  // namespace latcrypt::cli
