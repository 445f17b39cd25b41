#include "key_output.hpp"

#include "passphrase.hpp"

namespace latcrypt::cli {
namespace {

SecretBytes not_empty(SecretBytes passphrase, const std::string& origin) {
  if (passphrase.empty()) refuse(origin + ": the passphrase is empty");
  return passphrase;
}

// The comparison need not take constant time: the same person has just typed both.
SecretBytes prompt_twice() {
  SecretBytes passphrase = not_empty(prompt_passphrase("Passphrase for the new key"), kPassphrase.name());
  if (prompt_passphrase("The same again") != passphrase)
    refuse("the two passphrases differ; no key was written");
  return passphrase;
}

}  // namespace

KeyOutput::KeyOutput(Session& session, const std::string& path)
    : out_(session, path, Content::encoded, {.secret = true, .overwrite = session.args().has(kForce)}),
      prompts_(session.args().has(kPassphrase)),
      options_{.armor = session.args().has(kArmor)} {
  session.args().at_most_one({kPassphrase, kNewPassphraseFile});
  if (prompts_) require_terminal("--passphrase prompts for one", kNewPassphraseFile);
  if (session.args().has(kNewPassphraseFile)) {
    FileSource& in = session.open(kNewPassphraseFile);
    options_.passphrase = not_empty(read_passphrase(in), in.name());
  }
}

void KeyOutput::write(const SecretKey& key) {
  if (prompts_) options_.passphrase = prompt_twice();
  key.save(out_, options_);
}

}  // namespace latcrypt::cli
