#pragma once

#include <array>
#include <csignal>

namespace latcrypt::cli {

/// Turns core dumps off, and has a closed pipe or a file size limit reported as an error of the write.
void prepare_process();

/// Ends the process as the signal would have. A signal handler may call it.
void die_of(int signal);

/// While it lasts, the signals that ask the process to end go to `handler`, unless they are ignored.
class CaughtSignals {
 public:
  explicit CaughtSignals(void (*handler)(int));
  CaughtSignals(const CaughtSignals&) = delete;
  CaughtSignals& operator=(const CaughtSignals&) = delete;
  ~CaughtSignals();

 private:
  static constexpr std::array kSignals{SIGINT, SIGTERM, SIGHUP, SIGQUIT};
  std::array<struct sigaction, kSignals.size()> previous_{};
};

/// While any lasts, on any thread, those signals wait. A mask would not do: any of the library's threads may
/// take them.
class DeferredSignals {
 public:
  DeferredSignals();
  DeferredSignals(const DeferredSignals&) = delete;
  DeferredSignals& operator=(const DeferredSignals&) = delete;
  ~DeferredSignals();

  /// Threads must then start no new work, or their turns could overlap for ever.
  [[nodiscard]] static bool one_is_waiting();
};

}  // namespace latcrypt::cli
