#include "pubsub/wire/run_key.hpp"

#include <openssl/err.h>
#include <openssl/evp.h>

#include "base/openssl.hpp"

namespace latcrypt::pubsub {
namespace {

using SigningContext = std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)>;

}  // namespace

RunKey::RunKey(const Seed& secret)
    : key_(EVP_PKEY_new_raw_private_key(EVP_PKEY_ED25519, nullptr, secret.bytes.data(), Seed::kSize),
           EVP_PKEY_free) {
  std::size_t size = public_key_.size();
  check_openssl(key_ ? EVP_PKEY_get_raw_public_key(key_.get(), public_key_.data(), &size) : 0);
}

RunKey::Signature RunKey::sign(const Digest& hash) const {
  const SigningContext context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  check_openssl(context ? EVP_DigestSignInit(context.get(), nullptr, nullptr, nullptr, key_.get()) : 0);
  Signature signature;
  std::size_t size = signature.size();
  check_openssl(EVP_DigestSign(context.get(), signature.data(), &size, hash.data(), hash.size()));
  return signature;
}

bool RunKey::verify(const Digest& public_key, const Digest& hash, ByteView signature) {
  const decltype(key_) key(
      EVP_PKEY_new_raw_public_key(EVP_PKEY_ED25519, nullptr, public_key.data(), public_key.size()),
      EVP_PKEY_free);
  const SigningContext context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  check_openssl(key && context ? EVP_DigestVerifyInit(context.get(), nullptr, nullptr, nullptr, key.get())
                               : 0);
  const int verdict =
      EVP_DigestVerify(context.get(), signature.data(), signature.size(), hash.data(), hash.size());
  // TLS on this thread would take an error that is left queued for its own.
  ERR_clear_error();
  return verdict == 1;
}

}  // namespace latcrypt::pubsub
