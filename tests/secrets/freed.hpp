#pragma once

#include <array>
#include <cstddef>

#include "latcrypt/bytes.hpp"

namespace latcrypt::test {

/// While it lives, every block that goes back to the C library, OpenSSL's too, is searched for secrets.
class FreedMemory {
 public:
  FreedMemory() { current = this; }
  FreedMemory(const FreedMemory&) = delete;
  FreedMemory& operator=(const FreedMemory&) = delete;
  ~FreedMemory() { current = nullptr; }

  /// Searches for the start of this secret from now on.
  void watch(ByteView secret);
  void search(ByteView block);

  static inline FreedMemory* current = nullptr;
  /// While this is set, each seed from the system's generator is watched.
  bool watches_seeds = true;
  std::size_t finds = 0;

 private:
  std::array<std::array<std::uint8_t, 16>, 64> secrets_{};
  std::size_t count_ = 0;
};

}  // namespace latcrypt::test
