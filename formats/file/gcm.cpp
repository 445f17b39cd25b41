#include "file/gcm.hpp"

#include <openssl/core_names.h>
#include <openssl/params.h>

#include <algorithm>

#include "base/openssl.hpp"
#include "base/primitives.hpp"

namespace latcrypt::file {
namespace {

std::array<OSSL_PARAM, 2> tag_at(std::uint8_t* tag) {
  return {OSSL_PARAM_construct_octet_string(OSSL_CIPHER_PARAM_AEAD_TAG, tag, Gcm::kTagSize),
          OSSL_PARAM_construct_end()};
}

}  // namespace

Gcm::Gcm(const Seed& key) : state_(openssl::aes_256_gcm().keyed_state(key.bytes)) {}

void Gcm::seal(const Nonce& nonce, ByteView associated, ByteView plain, ByteSpan sealed) {
  run(true, nonce, associated, plain, sealed);
  check_openssl(finish());
  check_openssl(openssl::aes_256_gcm().get(state_.get(), tag_at(&sealed[plain.size()]).data()));
}

bool Gcm::open(const Nonce& nonce, ByteView associated, ByteView sealed, ByteSpan plain) {
  run(false, nonce, associated, sealed.first(plain.size()), plain);
  std::array<std::uint8_t, kTagSize> tag{};
  std::ranges::copy(sealed.last(kTagSize), tag.begin());
  check_openssl(openssl::aes_256_gcm().set(state_.get(), tag_at(tag.data()).data()));
  return finish() == 1;
}

void Gcm::run(bool encrypting, const Nonce& nonce, ByteView associated, ByteView in, ByteSpan out) {
  const openssl::CipherFunctions& cipher = openssl::aes_256_gcm();
  const auto start = encrypting ? cipher.start_encrypting : cipher.start_decrypting;
  check_openssl(start(state_.get(), nullptr, 0, nonce.data(), nonce.size(), nullptr));
  std::size_t written = 0;
  // Input without an output is associated data.
  check_openssl(cipher.update(state_.get(), nullptr, &written, associated.size(), associated.data(),
                              associated.size()));
  check_openssl(cipher.update(state_.get(), out.data(), &written, out.size(), in.data(), in.size()));
}

int Gcm::finish() {
  std::uint8_t none = 0;
  std::size_t written = 0;
  return openssl::aes_256_gcm().finish(state_.get(), &none, &written, 0);
}

}  // namespace latcrypt::file
