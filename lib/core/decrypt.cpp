#include "core/reading.hpp"
#include "core/scheme.hpp"
#include "core/settings.hpp"

namespace latcrypt {

using api::DecryptFields;

DecryptSettings::DecryptSettings() : Handle(std::make_shared<DecryptFields>()) {}

DecryptSettings& DecryptSettings::trust_proxy(bool on) {
  return set_field(*this, &DecryptFields::trust_proxy, on);
}

DecryptSettings& DecryptSettings::checked_only(bool on) {
  return set_field(*this, &DecryptFields::checked_only, on);
}

void decrypt(Context& context, const SecretKey& key, const DecryptSettings& settings, Source& in, Sink& out) {
  key.state().expect_decrypting();
  api::WatchedSource watched(context.engine(), "decrypting", in);
  api::read_file(watched, [&](const api::Label& label, file::Reader& reader) {
    label.expect(api::Role::ciphertext);
    label.expect_from(key.state().label);
    key.state().decrypt(context.engine(), label, reader, out, settings.state());
  });
}

void decrypt(Context& context, const SecretKey& key, Source& in, Sink& out, const DecryptOptions& options) {
  decrypt(context, key, DecryptSettings().trust_proxy(options.trust_proxy), in, out);
}

}  // namespace latcrypt
