#include "system/process.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <atomic>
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

}  // namespace

void prepare_process() {
  const rlimit none{0, 0};
  setrlimit(RLIMIT_CORE, &none);
  // The kernel disregards that limit where it pipes dumps to a crash reporter.
  prctl(PR_SET_DUMPABLE, 0);
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  occupy_closed_streams();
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
