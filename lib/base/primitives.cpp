#include "base/primitives.hpp"

#include <openssl/crypto.h>
#include <openssl/provider.h>

#include <string>
#include <string_view>

#include "base/openssl.hpp"

namespace latcrypt::openssl {
namespace {

// A library context of our own leaves the providers of the rest of the process as they are. It is never
// freed, since static objects may still hash while the process ends.
const OSSL_PROVIDER* provider() {
  static const OSSL_PROVIDER* const loaded = [] {
    static OSSL_LIB_CTX* const library = OSSL_LIB_CTX_new();
    const OSSL_PROVIDER* result = library != nullptr ? OSSL_PROVIDER_load(library, "default") : nullptr;
    check_openssl(result != nullptr ? 1 : 0);
    return result;
  }();
  return loaded;
}

/// Finds the functions of one algorithm.
class Algorithm {
 public:
  Algorithm(int operation, std::string_view name) : name_(name) {
    int uncached = 0;
    const OSSL_ALGORITHM* entry = OSSL_PROVIDER_query_operation(provider(), operation, &uncached);
    for (; entry != nullptr && entry->algorithm_names != nullptr; ++entry) {
      const std::string_view names = entry->algorithm_names;
      if (names.substr(0, names.find(':')) == name) functions_ = entry->implementation;
    }
  }

  template <class Function>
  Function* find(int id, Function* (*cast)(const OSSL_DISPATCH*)) const {
    for (const OSSL_DISPATCH* entry = functions_; entry != nullptr && entry->function_id != 0; ++entry) {
      if (entry->function_id == id) return cast(entry);
    }
    throw Error(Cause::system, "this build of OpenSSL lacks " + std::string(name_));
  }

 private:
  std::string_view name_;
  const OSSL_DISPATCH* functions_ = nullptr;
};

CipherFunctions cipher_named(std::string_view name) {
  const Algorithm cipher(OSSL_OP_CIPHER, name);
  return {cipher.find(OSSL_FUNC_CIPHER_NEWCTX, OSSL_FUNC_cipher_newctx),
          cipher.find(OSSL_FUNC_CIPHER_FREECTX, OSSL_FUNC_cipher_freectx),
          cipher.find(OSSL_FUNC_CIPHER_ENCRYPT_INIT, OSSL_FUNC_cipher_encrypt_init),
          cipher.find(OSSL_FUNC_CIPHER_DECRYPT_INIT, OSSL_FUNC_cipher_decrypt_init),
          cipher.find(OSSL_FUNC_CIPHER_UPDATE, OSSL_FUNC_cipher_update),
          cipher.find(OSSL_FUNC_CIPHER_FINAL, OSSL_FUNC_cipher_final),
          cipher.find(OSSL_FUNC_CIPHER_GET_CTX_PARAMS, OSSL_FUNC_cipher_get_ctx_params),
          cipher.find(OSSL_FUNC_CIPHER_SET_CTX_PARAMS, OSSL_FUNC_cipher_set_ctx_params)};
}

}  // namespace

State DigestFunctions::new_state() const {
  State state(make(OSSL_PROVIDER_get0_provider_ctx(provider())), free);
  check_openssl(state ? start(state.get(), nullptr) : 0);
  return state;
}

State CipherFunctions::keyed_state(ByteView key) const {
  State state(make(OSSL_PROVIDER_get0_provider_ctx(provider())), free);
  check_openssl(state ? start_encrypting(state.get(), key.data(), key.size(), nullptr, 0, nullptr) : 0);
  return state;
}

const DigestFunctions& sha256() {
  static const DigestFunctions functions = [] {
    const Algorithm digest(OSSL_OP_DIGEST, "SHA2-256");
    return DigestFunctions{digest.find(OSSL_FUNC_DIGEST_NEWCTX, OSSL_FUNC_digest_newctx),
                           digest.find(OSSL_FUNC_DIGEST_FREECTX, OSSL_FUNC_digest_freectx),
                           digest.find(OSSL_FUNC_DIGEST_INIT, OSSL_FUNC_digest_init),
                           digest.find(OSSL_FUNC_DIGEST_UPDATE, OSSL_FUNC_digest_update),
                           digest.find(OSSL_FUNC_DIGEST_FINAL, OSSL_FUNC_digest_final)};
  }();
  return functions;
}

const CipherFunctions& chacha20() {
  static const CipherFunctions functions = cipher_named("ChaCha20");
  return functions;
}

const CipherFunctions& aes_256_gcm() {
  static const CipherFunctions functions = cipher_named("AES-256-GCM");
  return functions;
}

}  // namespace latcrypt::openssl
