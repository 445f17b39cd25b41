#include "base/coins.hpp"

#include <openssl/evp.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>

#include "base/openssl.hpp"

namespace latcrypt {

namespace {

/// Each use makes its own cipher, because only freeing the context wipes the key.
class ChaCha20 {
 public:
  explicit ChaCha20(const Seed& key) {
    static const EVP_CIPHER* const algorithm = EVP_CIPHER_fetch(nullptr, "ChaCha20", nullptr);
    check_openssl(
        context_ ? EVP_EncryptInit_ex2(context_.get(), algorithm, key.bytes.data(), nullptr, nullptr) : 0);
  }

  void fill(ByteSpan out, std::uint64_t index, std::uint32_t part, std::uint32_t block) {
    static const std::array<std::uint8_t, 4096> zeros{};
    std::array<std::uint8_t, 16> counter_and_nonce{};
    std::memcpy(counter_and_nonce.data(), &block, sizeof block);
    std::memcpy(&counter_and_nonce[4], &index, sizeof index);
    std::memcpy(&counter_and_nonce[12], &part, sizeof part);
    check_openssl(EVP_EncryptInit_ex2(context_.get(), nullptr, nullptr, counter_and_nonce.data(), nullptr));
    for (std::size_t at = 0; at < out.size(); at += zeros.size()) {
      int size = static_cast<int>(std::min(zeros.size(), out.size() - at));
      check_openssl(EVP_EncryptUpdate(context_.get(), &out[at], &size, zeros.data(), size));
    }
  }

 private:
  std::unique_ptr<EVP_CIPHER_CTX, decltype(&EVP_CIPHER_CTX_free)> context_{EVP_CIPHER_CTX_new(),
                                                                           EVP_CIPHER_CTX_free};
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
