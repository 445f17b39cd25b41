#include "core/ciphertext.hpp"
#include "core/settings.hpp"
#include "core/signers.hpp"

namespace latcrypt {

using api::EncryptFields;

EncryptSettings::EncryptSettings() : Handle(std::make_shared<EncryptFields>()) {}

EncryptSettings::EncryptSettings(const EncryptOptions& options)
    : Handle(std::make_shared<EncryptFields>(EncryptFields{options.armor, options.compress})) {}

EncryptSettings& EncryptSettings::armor(bool on) { return set_field(*this, &EncryptFields::armor, on); }

EncryptSettings& EncryptSettings::compress(bool on) { return set_field(*this, &EncryptFields::compress, on); }

EncryptSettings& EncryptSettings::sign(const SecretKey& signer) {
  return set_field(*this, &EncryptFields::signer, api::signing_key(signer));
}

}  // namespace latcrypt
