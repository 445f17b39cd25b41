#pragma once

#include <openssl/core_dispatch.h>

#include <memory>

#include "latcrypt/bytes.hpp"

// SHA-256 and the file ciphers, straight from OpenSSL's default provider, through the interface of
// provider-digest(7) and provider-cipher(7). The first EVP call would read the system's configuration and
// index every algorithm, which takes longer than all the work on a short file. The format fixes these
// algorithms, so a configuration has nothing to choose.
namespace latcrypt::openssl {

/// Freeing a context wipes it.
using State = std::unique_ptr<void, void (*)(void*)>;

struct DigestFunctions {
  OSSL_FUNC_digest_newctx_fn* make;
  OSSL_FUNC_digest_freectx_fn* free;
  OSSL_FUNC_digest_init_fn* start;
  OSSL_FUNC_digest_update_fn* update;
  OSSL_FUNC_digest_final_fn* finish;

  [[nodiscard]] State new_state() const;
};

struct CipherFunctions {
  OSSL_FUNC_cipher_newctx_fn* make;
  OSSL_FUNC_cipher_freectx_fn* free;
  OSSL_FUNC_cipher_encrypt_init_fn* start_encrypting;
  OSSL_FUNC_cipher_decrypt_init_fn* start_decrypting;
  OSSL_FUNC_cipher_update_fn* update;
  OSSL_FUNC_cipher_final_fn* finish;
  OSSL_FUNC_cipher_get_ctx_params_fn* get;
  OSSL_FUNC_cipher_set_ctx_params_fn* set;

  [[nodiscard]] State keyed_state(ByteView key) const;
};

const DigestFunctions& sha256();
const CipherFunctions& chacha20();
const CipherFunctions& aes_256_gcm();

}  // namespace latcrypt::openssl
