#pragma once

#include "system/process.hpp"

/// A service is a verb that runs until it is stopped.
namespace latcrypt::cli {

/// While it lasts, a signal to end asks the work to stop. A second one, or 30 seconds, ends the process.
class StopRequest {
 public:
  StopRequest();
  [[nodiscard]] static bool made();

 private:
  CaughtSignals caught_;
};

/// Marks a write that a stalled reader can block. After a request to stop, a write that takes over a second
/// ends the process with exit code 0. Only one thread may make these.
class AbandonableWrite {
 public:
  AbandonableWrite();
  AbandonableWrite(const AbandonableWrite&) = delete;
  AbandonableWrite& operator=(const AbandonableWrite&) = delete;
  ~AbandonableWrite();
};

/// Prints the line that scripts wait for, even under -q.
void announce_ready();

}  // namespace latcrypt::cli
