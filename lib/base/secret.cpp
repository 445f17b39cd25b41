#include "base/secret.hpp"

#include <sys/random.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "latcrypt/error.hpp"

namespace latcrypt {

void wipe(void* data, std::size_t size) noexcept {
  if (size != 0) explicit_bzero(data, size);
}

void fill_random(ByteSpan out) {
  constexpr std::size_t kMostPerCall = 256;
  for (std::size_t at = 0; at < out.size(); at += kMostPerCall) {
    if (getentropy(&out[at], std::min(kMostPerCall, out.size() - at)) != 0) {
      const int code = errno;
      throw Error(Cause::system, std::string("no random bytes from the system: ") + std::strerror(code),
                  code);
    }
  }
}

Seed Seed::random() {
  Seed seed;
  fill_random(seed.bytes);
  return seed;
}

Seed Seed::from(ByteView bytes) {
  if (bytes.size() != kSize) throw Error(Cause::damaged, "a seed is not 32 bytes long");
  Seed seed;
  std::ranges::copy(bytes, seed.bytes.begin());
  return seed;
}

// CRYPTO_memcmp goes byte by byte, which on megabytes of ciphertext would cost more than decrypting them.
bool same_bytes(ByteView a, ByteView b) {
  if (a.size() != b.size()) return false;
  std::uint64_t difference = 0;
  std::size_t at = 0;
  for (; at + sizeof difference <= a.size(); at += sizeof difference) {
    std::uint64_t x = 0;
    std::uint64_t y = 0;
    std::memcpy(&x, &a[at], sizeof x);
    std::memcpy(&y, &b[at], sizeof y);
    difference |= x ^ y;
    asm("" : "+r"(difference));  // Keeps the compiler from leaving the loop early.
  }
  for (; at < a.size(); ++at) difference |= static_cast<std::uint64_t>(a[at] ^ b[at]);
  return difference == 0;
}

}  // namespace latcrypt
