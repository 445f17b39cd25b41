#pragma once

#include <array>
#include <cstdint>

#include "latcrypt/bytes.hpp"

namespace latcrypt {

/// 256 bits of key material, wiped when they go out of scope.
struct Seed {
  static constexpr std::size_t kSize = 32;

  std::array<std::uint8_t, kSize> bytes{};

  Seed() = default;
  Seed(const Seed&) = default;
  Seed& operator=(const Seed&) = default;
  ~Seed() { wipe(bytes.data(), bytes.size()); }

  /// From the operating system.
  static Seed random();
  /// Throws Cause::damaged unless there are exactly 32 bytes.
  static Seed from(ByteView bytes);
};

/// Bytes from the operating system's generator.
void fill_random(ByteSpan out);

/// Compares in a time that depends on the sizes alone. Combine several results with `&`, not `&&`.
[[nodiscard]] bool same_bytes(ByteView a, ByteView b);

}  // namespace latcrypt
