#include <algorithm>
#include <array>
#include <string_view>

#include "core/reading.hpp"
#include "core/scheme.hpp"
#include "core/settings.hpp"
#include "latcrypt/reason.hpp"

namespace latcrypt {
namespace {

using api::DecryptFields;

// These schemes either encrypt a file again and compare it, or refuse it themselves under checked_only. The
// key decides, since a forger can give a header any field. A scheme that is not listed is refused.
constexpr std::array<std::string_view, 5> kCheckingSchemes = {"kpabe", "cpabe", "ibe", "pre-bv", "pre-gsw"};

void expect_checking(const api::Label& key) {
  if (std::ranges::find(kCheckingSchemes, key.scheme) != kCheckingSchemes.end()) return;
  throw DetailedError(Cause::request, "it cannot be checked, like every ciphertext of " + key.scheme,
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

void decrypt(Context& context, const SecretKey& key, const DecryptSettings& settings, Source& in, Sink& out) {
  key.state().expect_decrypting();
  api::WatchedSource watched(context.engine(), "decrypting", in);
  api::read_file(watched, [&](const api::Label& label, file::Reader& reader) {
    label.expect(api::Role::ciphertext);
    label.expect_from(key.state().label);
    DecryptFields options = settings.state();
    if (options.checked_only) {
      expect_checking(key.state().label);
      options.trust_proxy = false;  // Trusting the proxy would skip a part of the check.
    }
    key.state().decrypt(context.engine(), label, reader, out, options);
  });
}

void decrypt(Context& context, const SecretKey& key, Source& in, Sink& out, const DecryptOptions& options) {
  decrypt(context, key, DecryptSettings().trust_proxy(options.trust_proxy), in, out);
}

}  // namespace latcrypt
