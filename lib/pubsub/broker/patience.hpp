#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <thread>

#include "core/engine.hpp"
#include "pubsub/broker/connection.hpp"

namespace latcrypt::pubsub {

/// How long to try again through an outage.
struct Patience {
  const api::Engine& engine;
  /// Nothing means for ever.
  std::optional<std::chrono::seconds> limit;
  /// Once it says so, the outage is thrown.
  std::function<bool()> stop{};

  /// Returns action(), which must be safe to repeat.
  template <class Action>
  auto persist(const Action& action) const {
    using namespace std::chrono_literals;
    const auto start = std::chrono::steady_clock::now();
    // A caller that gives up soon gets the error alone.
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
