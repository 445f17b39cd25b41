#include "core/archive_verbs.hpp"
#include "core/reading.hpp"
#include "core/scheme.hpp"
#include "core/settings.hpp"
#include "file/header.hpp"
#include "latcrypt/reason.hpp"

namespace latcrypt {
namespace {

using api::DecryptFields;

// The key decides, since a forger can give a header any field.
void expect_checking(const api::SecretKeyState& key) {
  if (key.checks_ciphertexts()) return;
  throw DetailedError(Cause::request, "it cannot be checked, like every ciphertext of " + key.label.scheme,
                      Reason::unchecked_ciphertext);
}

}  // namespace

DecryptSettings::DecryptSettings() : Handle(std::make_shared<DecryptFields>()) {}

DecryptSettings& DecryptSettings::trust_proxy(bool on) {
  return set_field(*this, &DecryptFields::trust_proxy, on);
}

DecryptSettings& DecryptSettings::checked_only(bool on) {
  return set_field(*this, &DecryptFields::checked_only, on);
}

DecryptSettings& DecryptSettings::from(std::vector<PublicKey> signers) {
  return set_field(*this, &DecryptFields::from, api::TrustedSigners(std::move(signers)));
}

DecryptSettings& DecryptSettings::on_signer(std::function<void(const std::string&)> handler) {
  return set_field(*this, &DecryptFields::on_signer, std::move(handler));
}

void decrypt(Context& context, const SecretKey& key, const DecryptSettings& settings, Source& in, Sink& out) {
  key.state().expect_decrypting();
  api::WatchedSource watched(context.engine(), "decrypting", in);
  api::read_file(watched, [&](const api::Label& label, file::Reader& reader) {
    if (role_of(label.kind) == api::Role::archive)
      return archive::decrypt(context.engine(), {&key, 1}, archive::open_settings(settings), label, reader,
                              out);
    label.expect(api::Role::ciphertext);
    label.expect_from(key.state().label);
    DecryptFields options = settings.state();
    if (!options.from.empty() && !file::is_signed(reader.header())) {
      key.state().expect_addressed(label, reader);  // A file for others is denied, whoever wrote it.
      api::refuse_unsigned();
    }
    if (options.checked_only) {
      expect_checking(key.state());
      options.trust_proxy = false;  // Trusting the proxy would skip a part of the check.
    }
    key.state().decrypt(context.engine(), label, reader, out, options);
  });
}

void decrypt(Context& context, const SecretKey& key, Source& in, Sink& out, const DecryptOptions& options) {
  decrypt(context, key, DecryptSettings().trust_proxy(options.trust_proxy), in, out);
}

}  // namespace latcrypt
