#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <thread>
#include <utility>

#include "core/engine.hpp"
#include "pubsub/broker/connection.hpp"

namespace latcrypt::pubsub {

/// Repeats an action that fails with an outage.
struct RetryPolicy {
  const api::Engine& engine;
  /// Without a limit, the retries go on for ever.
  std::optional<std::chrono::seconds> limit;
  /// When this returns true, run() gives up and throws the outage.
  std::function<bool()> stop{};

  /// Returns action(), which must be safe to repeat.
  template <class Action>
  auto run(const Action& action) const {
    using namespace std::chrono_literals;
    const auto start = std::chrono::steady_clock::now();
    // Under a short limit the error comes soon enough, so no warning precedes it.
    for (bool silent = limit && *limit < 30s;; std::this_thread::sleep_for(100ms)) {
      try {
        return action();
      } catch (const Error& error) {
        const auto waited = std::chrono::steady_clock::now() - start;
        if (!is_outage(error) || (limit && waited >= *limit) || (stop && stop())) throw;
        if (waited >= 5s && !std::exchange(silent, true))
          engine.log(LogLevel::warning, std::string(error.what()) + "; still trying");
      }
    }
  }
};

}  // namespace latcrypt::pubsub
