#include "pubsub/wire/cipher.hpp"

#include <openssl/evp.h>

#include "base/openssl.hpp"

namespace latcrypt::pubsub {

Seed envelope_key(const Seed& seed, const Digest& envelope, const Digest& publisher) {
  return Transcript("latcrypt pubsub envelope key").add(seed).add(envelope).add(publisher).seed();
}

// The input has a fixed length, so the hash cannot be extended.
Digest message_tag(const Seed& envelope_key, std::uint64_t counter, const Digest& ciphertext) {
  return Transcript("latcrypt pubsub tag").add(envelope_key).add_number(counter).add(ciphertext).digest();
}

MessageCipher::MessageCipher() : context_(EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free) {
  check_openssl(context_ ? EVP_EncryptInit_ex2(context_.get(), EVP_aes_256_ctr(), nullptr, nullptr, nullptr)
                         : 0);
}

void MessageCipher::start(const Seed& envelope_key, std::uint64_t counter) {
  constexpr std::array<std::uint8_t, 16> kFirstBlock{};
  const Seed key = Transcript("latcrypt pubsub message key").add(envelope_key).add_number(counter).seed();
  check_openssl(EVP_EncryptInit_ex2(context_.get(), nullptr, key.bytes.data(), kFirstBlock.data(), nullptr));
}

void MessageCipher::apply(ByteView in, std::uint8_t* out) {
  int written = 0;
  check_openssl(EVP_EncryptUpdate(context_.get(), out, &written, in.data(), static_cast<int>(in.size())));
}

}  // namespace latcrypt::pubsub
