#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "latcrypt/context.hpp"
#include "latcrypt/export.hpp"
#include "latcrypt/handle.hpp"
#include "latcrypt/keys.hpp"
#include "latcrypt/policy.hpp"
#include "latcrypt/stream.hpp"

namespace latcrypt {

namespace api {
struct ResealFields;
}

/// Every option of a Resealer. A copy does not change with its original.
class LATCRYPT_API ResealSettings : public Handle<api::ResealFields> {
 public:
  ResealSettings();

  /// For the key-policy schemes: these replace the file's values of the attributes that they name.
  ResealSettings& attributes(const std::vector<std::string>& assignments);
  /// For those schemes: these attributes, which the new schema lacks, may be lost whatever their values.
  ResealSettings& drop(const std::vector<std::string>& names);
  /// For cpabe: this replaces the file's policy. It must be over the new public key's schema.
  ResealSettings& policy(const Policy& policy);
  /// For ibe: these replace the file's identities.
  ResealSettings& identities(const std::vector<std::string>& identities);
  /// As in DecryptSettings. A file that a key opens is then resealed even if it is current.
  ResealSettings& checked_only(bool on = true);
  /// Writes armor even for a binary input. An armored one always gives armor.
  ResealSettings& armor(bool on = true);
  /// A current file is copied to the output, unless this is turned off by a caller who replaces the input.
  ResealSettings& copy_current(bool on = true);

  // Without one of the next two, a file keeps its signature, or gives Reason::signature_voided if it cannot.

  /// Signs every file, in place of any signature that it has. No file is then current.
  ResealSettings& sign(const SecretKey& signer);
  ResealSettings& drop_signature(bool on = true);
  /// With either of those, this first checks the old signature, as in DecryptSettings.
  ResealSettings& from(std::vector<PublicKey> signers);
};

/// Encrypts ciphertexts afresh to a public key, for the same attributes, policy, identities or owner.
///
/// It serves kpabe and kpabe-compact, from either to either; cpabe; ibe; and pre-bv and pre-gsw, from either
/// to either. Resealers that have contexts of their own may run at once, also with the same keys.
class LATCRYPT_API Resealer {
 public:
  /// The keys may be master keys. The context must outlive it. Throws Cause::request for settings that do not
  /// fit `to`.
  Resealer(Context& context, std::span<const SecretKey> keys, const PublicKey& to,
           const ResealSettings& settings = {});
  Resealer(Resealer&&) noexcept;
  Resealer& operator=(Resealer&&) noexcept;
  ~Resealer();

  /// Reads `in` once, in constant memory, and keeps its compression. It returns false if the file is current:
  /// `to` made it, and the settings would not change it. Such a file is still checked if a key opens it.
  ///
  /// It throws as decrypt() does, perhaps after it has written the start of a file that nobody can open to
  /// its end. It throws Cause::request where only a guess could carry the file's readers to a new schema.
  bool reseal(Source& in, Sink& out);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace latcrypt
