#include "base/coins.hpp"

#include <openssl/evp.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>

#include "base/openssl.hpp"

namespace latcrypt {

void Stream::fill(ByteSpan out, std::uint32_t part, std::uint32_t block) const {
  static const EVP_CIPHER* const algorithm = EVP_CIPHER_fetch(nullptr, "ChaCha20", nullptr);
  static const std::array<std::uint8_t, 4096> zeros{};

  std::array<std::uint8_t, 16> counter_and_nonce{};
  std::memcpy(counter_and_nonce.data(), &block, sizeof block);
  std::memcpy(&counter_and_nonce[4], &index, sizeof index);
  std::memcpy(&counter_and_nonce[12], &part, sizeof part);

  // A context of its own each time: freeing it is what wipes the key.
  const std::unique_ptr<EVP_CIPHER_CTX, decltype(&EVP_CIPHER_CTX_free)> context(EVP_CIPHER_CTX_new(),
                                                                                EVP_CIPHER_CTX_free);
  check_openssl(context ? EVP_EncryptInit_ex2(context.get(), algorithm, key.bytes.data(),
                                              counter_and_nonce.data(), nullptr)
                        : 0);
  for (std::size_t at = 0; at < out.size(); at += zeros.size()) {
    int size = static_cast<int>(std::min(zeros.size(), out.size() - at));
    check_openssl(EVP_EncryptUpdate(context.get(), &out[at], &size, zeros.data(), size));
  }
}

}  // namespace latcrypt
