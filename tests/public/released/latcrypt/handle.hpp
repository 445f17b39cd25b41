#pragma once

#include <memory>
#include <utility>

namespace latcrypt {

/// A value that never changes, whose copies share one hidden state. Any thread may use it.
template <class State>
class Handle {
 public:
  /// For the library's own use, as is state().
  explicit Handle(std::shared_ptr<const State> state) : state_(std::move(state)) {}
  [[nodiscard]] const State& state() const { return *state_; }

 private:
  std::shared_ptr<const State> state_;
};

}  // namespace latcrypt
