#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>

#include "base/secret.hpp"

namespace latcrypt::file {

/// AES-256-GCM under one key. A sealed message is the ciphertext, then the tag.
class Gcm {
 public:
  static constexpr std::size_t kTagSize = 16;
  using Nonce = std::array<std::uint8_t, 12>;

  explicit Gcm(const Seed& key);

  /// `sealed` is kTagSize longer than `plain`.
  void seal(const Nonce& nonce, ByteView associated, ByteView plain, ByteSpan sealed);
  /// If this fails, `plain` holds bytes that must not be used.
  [[nodiscard]] bool open(const Nonce& nonce, ByteView associated, ByteView sealed, ByteSpan plain);

 private:
  void run(bool encrypting, const Nonce& nonce, ByteView associated, ByteView in, ByteSpan out);
  [[nodiscard]] int finish();

  std::unique_ptr<void, void (*)(void*)> state_;
};

}  // namespace latcrypt::file
