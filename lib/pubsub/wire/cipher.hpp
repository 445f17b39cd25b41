#pragma once

#include <cstdint>
#include <memory>

#include "base/hash.hpp"

struct evp_cipher_ctx_st;

namespace latcrypt::pubsub {

/// One publisher's messages under one envelope derive their keys from this key.
Seed envelope_key(const Seed& seed, const Digest& envelope, const Digest& publisher);

/// A MAC that commits to the key. It takes the ciphertext's hash, which the signature needs anyway.
Digest message_tag(const Seed& envelope_key, std::uint64_t counter, const Digest& ciphertext);

/// AES-256-CTR, under a key of its own for each message.
class MessageCipher {
 public:
  MessageCipher();

  void start(const Seed& envelope_key, std::uint64_t counter);
  /// Encrypts or decrypts the next bytes, at most a piece. `out` may be where `in` is.
  void apply(ByteView in, std::uint8_t* out);

 private:
  std::unique_ptr<evp_cipher_ctx_st, void (*)(evp_cipher_ctx_st*)> context_;
};

}  // namespace latcrypt::pubsub
