#pragma once

#include "latcrypt/context.hpp"
#include "latcrypt/export.hpp"
#include "latcrypt/keys.hpp"
#include "latcrypt/stream.hpp"

namespace latcrypt {

/// For every scheme's encrypt().
struct EncryptOptions {
  bool armor = false;
  /// Runs zstd over the payload first. The ciphertext's length then tells about its content.
  bool compress = false;
};

struct DecryptOptions {
  /// For evaluated KP-ABE ciphertexts only: skips the policy's share of the work. That keeps the key safe,
  /// but the message only if the ciphertext came from an honest proxy over an authenticated channel.
  bool trust_proxy = false;
};

/// Opens a ciphertext of any scheme, in constant memory. Only authenticated bytes reach `out`, but a
/// ciphertext that is damaged further on throws after some have: discard them, as a FileSink does unless it
/// is committed.
///
/// Throws Cause::denied or Cause::authority if the key does not apply, and Cause::damaged if any byte was
/// changed.
LATCRYPT_API void decrypt(Context& context, const SecretKey& key, Source& in, Sink& out,
                          const DecryptOptions& options = {});

}  // namespace latcrypt
