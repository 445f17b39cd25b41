#include "latcrypt/ibe.hpp"

#include <algorithm>

#include "options/ledger_flags.hpp"
#include "scheme.hpp"
#include "terminal/console.hpp"

namespace latcrypt::cli {
namespace {

constexpr Flag kIdentity{"--id", "IDENTITY", "Whose key this is, such as an email address"};
constexpr Flag kRecipient{kIdentity.names, kIdentity.value,
                          "Who may open it, with or without a key yet. Repeats", true};

constexpr std::string_view kSetupExamples = R"(
# Identity-based encryption.
latcrypt setup ibe -o mail
)";

constexpr std::string_view kKeygenExamples = R"(
# Identity-based encryption: one identity always gets the same key.
latcrypt setup ibe -o post
latcrypt keygen -k post.key --id ana@example.org -o post-ana.key
)";

constexpr std::string_view kEncryptExamples = R"(
# Identity-based encryption: to anyone's name.
latcrypt setup ibe -o inbox
echo 'Welcome aboard.' | latcrypt encrypt -p inbox.pub --id ana@example.org --id bo@example.org -o hello.lc
)";

KeyPair setup(Session& session) { return ibe::setup(session.context()); }

SecretKey keygen(Session& session, const SecretKey& master) {
  return issue(session, master, KeyRequest().identity(session.args().value(kIdentity)));
}

Encryptor encryptor(Session& session, const PublicKey& key, const EncryptSettings& settings) {
  const std::vector<std::string> identities = session.args().values(kRecipient);
  if (identities.empty()) session.args().misused("encrypt needs --id for an ibe key");
  for (const std::string& identity : identities) {
    if (std::ranges::count(identity, '@') > 1) {
      console::warning("'" + identity + "' is taken as one identity; for several, repeat --id");
    }
  }
  return [key, settings, identities](Context& context, Source& in, Sink& out) {
    ibe::encrypt(context, key, identities, settings, in, out);
  };
}

}  // namespace

Scheme ibe_scheme() {
  return {.name = "ibe",
          .summary = "Identity-based encryption: any name is a public key",
          .setup = {{kLedger}, kSetupExamples, setup},
          .keygen = {{kIdentity, kHolder, kLedger}, kKeygenExamples, keygen},
          .encrypt = {{kRecipient}, kEncryptExamples, encryptor},
          .decrypt = {.run = plain_decryptor}};
}

}  // namespace latcrypt::cli
