#pragma once

#include <setjmp.h>

#include <cstddef>
#include <functional>
#include <memory>

namespace latcrypt::emulator {

/// A Fibre is a stack on which a function can pause. Fibres take turns on the calling thread, and can be used
/// again.
class Fibre {
 public:
  Fibre();

  /// Both return when the function pauses or ends.
  void start(const std::function<void()>& body);
  void resume();
  [[nodiscard]] bool ended() const { return body_ == nullptr; }

  /// The running fibre calls this.
  static void pause();

 private:
  static constexpr std::size_t kStackBytes = std::size_t{64} << 10U;

  [[noreturn]] static void serve();

  std::unique_ptr<std::byte[]> stack_{new std::byte[kStackBytes]};
  jmp_buf paused_{};
  const std::function<void()>* body_ = nullptr;
};

}  // namespace latcrypt::emulator
