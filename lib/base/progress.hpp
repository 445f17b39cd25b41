#pragma once

#include <cstdint>
#include <functional>
#include <utility>

namespace latcrypt {

/// While a scope exists, long loops on its thread report their progress to its listener. The schemes thus
/// need no callback among their parameters.
class ProgressScope {
 public:
  using Listener = std::function<void(std::uint64_t done, std::uint64_t total)>;

  explicit ProgressScope(Listener listener)
      : listener_(std::move(listener)), outer_(std::exchange(current_, this)) {}
  ProgressScope(const ProgressScope&) = delete;
  ProgressScope& operator=(const ProgressScope&) = delete;
  ~ProgressScope() { current_ = outer_; }

  /// The listener may throw, to abandon the work.
  static void report(std::uint64_t done, std::uint64_t total) {
    if (current_ != nullptr) current_->listener_(done, total);
  }

 private:
  static inline thread_local const ProgressScope* current_ = nullptr;

  Listener listener_;
  const ProgressScope* outer_;
};

}  // namespace latcrypt
