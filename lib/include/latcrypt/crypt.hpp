#pragma once

#include <functional>
#include <string>
#include <vector>

#include "latcrypt/context.hpp"
#include "latcrypt/export.hpp"
#include "latcrypt/handle.hpp"
#include "latcrypt/keys.hpp"
#include "latcrypt/stream.hpp"

namespace latcrypt {

namespace api {
struct EncryptFields;
struct DecryptFields;
}  // namespace api

/// For every scheme's encrypt().
struct EncryptOptions {
  bool armor = false;
  /// Runs zstd over the payload first. The ciphertext's length then tells about its content.
  bool compress = false;
};

/// Every option of encrypt(), for all schemes but ipfe. A copy does not change with its original.
class LATCRYPT_API EncryptSettings : public Handle<api::EncryptFields> {
 public:
  EncryptSettings();
  explicit EncryptSettings(const EncryptOptions& options);

  /// These two are as in EncryptOptions.
  EncryptSettings& armor(bool on = true);
  EncryptSettings& compress(bool on = true);
  /// Signs the content and its readers, inside the ciphertext. That adds 11.3 kB for each 16 MiB begun.
  /// Throws Cause::request unless this is a secret key from gpv::setup().
  EncryptSettings& sign(const SecretKey& signer);
};

struct DecryptOptions {
  /// For evaluated KP-ABE ciphertexts only: skips the policy's share of the work. That keeps the key safe,
  /// but the message only if the ciphertext came from an honest proxy over an authenticated channel.
  bool trust_proxy = false;
};

/// Every option of decrypt(). A copy does not change with its original.
class LATCRYPT_API DecryptSettings : public Handle<api::DecryptFields> {
 public:
  DecryptSettings();

  /// As in DecryptOptions.
  DecryptSettings& trust_proxy(bool on = true);
  /// Refuses, before the key is used, a ciphertext that cannot be checked by encrypting it again.
  DecryptSettings& checked_only(bool on = true);
  /// Opens only what one of these keys signed for the file's own readers, and lets no byte out before a
  /// signature covers it. Any other file gives Cause::damaged. Throws Cause::request if there is no key, or
  /// one is not from gpv::setup().
  DecryptSettings& from(std::vector<PublicKey> signers);
  /// With from(), this gets the signer's fingerprint once the whole file has been checked.
  DecryptSettings& on_signer(std::function<void(const std::string& fingerprint)> handler);
};

/// Opens a ciphertext of any scheme, in constant memory. Only authenticated bytes reach `out`, but a
/// ciphertext that is damaged further on throws after some have: discard them, as a FileSink does unless it
/// is committed.
///
/// Throws Cause::denied or Cause::authority if the key does not apply, and Cause::damaged if any byte was
/// changed.
LATCRYPT_API void decrypt(Context& context, const SecretKey& key, Source& in, Sink& out,
                          const DecryptOptions& options = {});
LATCRYPT_API void decrypt(Context& context, const SecretKey& key, const DecryptSettings& settings, Source& in,
                          Sink& out);

}  // namespace latcrypt
