#pragma once

#include <functional>
#include <optional>
#include <thread>

#include "system/process.hpp"

namespace latcrypt::cli {

/// While it lasts, a signal that asks the process to end first runs `clean_up`. That runs on a thread of its
/// own, so it may do what no handler may, and need not wait for a read from a silent pipe. Only one may
/// exist.
class CleanupOnSignal {
 public:
  explicit CleanupOnSignal(const std::function<void()>& clean_up);
  CleanupOnSignal(const CleanupOnSignal&) = delete;
  CleanupOnSignal& operator=(const CleanupOnSignal&) = delete;
  ~CleanupOnSignal();

 private:
  std::optional<CaughtSignals> caught_;
  std::thread watcher_;
};

}  // namespace latcrypt::cli
