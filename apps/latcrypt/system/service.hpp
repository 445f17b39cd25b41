#pragma once

#include "system/process.hpp"

/// How a verb that runs until it is stopped starts and ends.
namespace latcrypt::cli {

/// While it lasts, a signal to end asks the work to stop. A second one, or 30 seconds, ends the process.
class StopRequest {
 public:
  StopRequest();
  [[nodiscard]] static bool made();

 private:
  CaughtSignals caught_;
};

/// Prints the line that scripts wait for, even under -q.
void announce_ready();

}  // namespace latcrypt::cli
