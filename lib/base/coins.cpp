#include "base/coins.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "base/openssl.hpp"
#include "base/primitives.hpp"

namespace latcrypt {

namespace {

/// Each use makes its own cipher, because only freeing the context wipes the key.
class ChaCha20 {
 public:
  explicit ChaCha20(const Seed& key) : state_(cipher_.keyed_state(key.bytes)) {}

  void fill(ByteSpan out, std::uint64_t index, std::uint32_t part, std::uint32_t block) {
    static const std::array<std::uint8_t, 4096> zeros{};
    std::array<std::uint8_t, 16> counter_and_nonce{};
    std::memcpy(counter_and_nonce.data(), &block, sizeof block);
    std::memcpy(&counter_and_nonce[4], &index, sizeof index);
    std::memcpy(&counter_and_nonce[12], &part, sizeof part);
    check_openssl(cipher_.start_encrypting(state_.get(), nullptr, 0, counter_and_nonce.data(),
                                           counter_and_nonce.size(), nullptr));
    for (std::size_t at = 0; at < out.size(); at += zeros.size()) {
      const std::size_t size = std::min(zeros.size(), out.size() - at);
      std::size_t written = 0;
      check_openssl(cipher_.update(state_.get(), &out[at], &written, size, zeros.data(), size));
    }
  }

 private:
  const openssl::CipherFunctions& cipher_ = openssl::chacha20();
  openssl::State state_;
};

}  // namespace

void Stream::fill(ByteSpan out, std::uint32_t part, std::uint32_t block) const {
  ChaCha20(key).fill(out, index, part, block);
}

void Stream::fill_starts(ByteSpan out, std::size_t each, std::uint32_t part) const {
  ChaCha20 cipher(key);
  for (std::size_t i = 0; i < out.size() / each; ++i)
    cipher.fill(out.subspan(i * each, each), index + i, part, 0);
}

}  // namespace latcrypt
