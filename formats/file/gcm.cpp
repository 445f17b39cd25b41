#include "file/gcm.hpp"

#include <openssl/evp.h>

#include <algorithm>

#include "base/openssl.hpp"

namespace latcrypt::file {

Gcm::Gcm(const Seed& key) : context_(EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free) {
  static const EVP_CIPHER* const cipher = EVP_CIPHER_fetch(nullptr, "AES-256-GCM", nullptr);
  check_openssl(context_ ? EVP_CipherInit_ex2(context_.get(), cipher, key.bytes.data(), nullptr, 1, nullptr)
                         : 0);
}

void Gcm::seal(const Nonce& nonce, ByteView associated, ByteView plain, ByteSpan sealed) {
  run(true, nonce, associated, plain, sealed);
  check_openssl(finish());
  check_openssl(EVP_CIPHER_CTX_ctrl(context_.get(), EVP_CTRL_AEAD_GET_TAG, kTagSize, &sealed[plain.size()]));
}

bool Gcm::open(const Nonce& nonce, ByteView associated, ByteView sealed, ByteSpan plain) {
  run(false, nonce, associated, sealed.first(plain.size()), plain);
  std::array<std::uint8_t, kTagSize> tag{};
  std::ranges::copy(sealed.last(kTagSize), tag.begin());
  check_openssl(EVP_CIPHER_CTX_ctrl(context_.get(), EVP_CTRL_AEAD_SET_TAG, kTagSize, tag.data()));
  return finish() == 1;
}

void Gcm::run(bool encrypting, const Nonce& nonce, ByteView associated, ByteView in, ByteSpan out) {
  // OpenSSL counts in int.
  constexpr std::size_t kMostPerCall = std::size_t{1} << 30U;
  EVP_CIPHER_CTX* context = context_.get();
  check_openssl(EVP_CipherInit_ex2(context, nullptr, nullptr, nonce.data(), encrypting ? 1 : 0, nullptr));
  int written = 0;
  check_openssl(
      EVP_CipherUpdate(context, nullptr, &written, associated.data(), static_cast<int>(associated.size())));
  for (std::size_t at = 0; at < in.size(); at += kMostPerCall) {
    const auto size = static_cast<int>(std::min(kMostPerCall, in.size() - at));
    check_openssl(EVP_CipherUpdate(context, &out[at], &written, &in[at], size));
  }
}

int Gcm::finish() {
  std::uint8_t none = 0;
  int written = 0;
  return EVP_CipherFinal_ex(context_.get(), &none, &written);
}

}  // namespace latcrypt::file
