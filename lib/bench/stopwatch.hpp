#pragma once

#include <chrono>
#include <functional>

#include "backend/backend.hpp"

namespace latcrypt::bench {

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(Clock::now() - start_).count();
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

/// Returns the seconds that an action takes. Work that it queues on the back end counts; earlier work does
/// not.
inline double timed(Backend& backend, const std::function<void()>& action) {
  backend.finish();
  const Stopwatch watch;
  action();
  backend.finish();
  return watch.seconds();
}

}  // namespace latcrypt::bench
