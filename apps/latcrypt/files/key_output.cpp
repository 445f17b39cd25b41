#include "files/key_output.hpp"

#include "files/paths.hpp"
#include "terminal/console.hpp"
#include "terminal/passphrase.hpp"

namespace latcrypt::cli {
namespace {

SecretBytes not_empty(SecretBytes passphrase, const std::string& origin) {
  if (passphrase.empty()) throw file_error(Cause::request, origin, "the passphrase is empty");
  return passphrase;
}

// Only the two ends of the passphrase are looked at. UTF-16 ends a line of Latin letters with a NUL.
void warn_if_untypeable(ByteView passphrase, const std::string& origin) {
  const std::string_view text = text_of(passphrase);
  if (text.ends_with('\0')) {
    console::warning(origin +
                     ": this is not UTF-8 text, so only the same bytes will open the key, and no prompt");
  } else if (text.starts_with(' ') || text.ends_with(' ') || text.ends_with('\t')) {
    console::warning(origin + ": the blanks around the passphrase count as part of it");
  }
}

}  // namespace

SecretBytes read_new_passphrase(Session& session) {
  FileSource& in = session.open(kNewPassphraseFile);
  SecretBytes passphrase = not_empty(read_passphrase(in), in.name());
  warn_if_untypeable(passphrase, in.name());
  return passphrase;
}

// The comparison need not take constant time: the same person has just typed both.
SecretBytes prompt_new_passphrase(const std::string& prompt) {
  SecretBytes passphrase = prompt_passphrase(prompt);
  if (passphrase.empty()) refuse("the passphrase is empty; no key was written");
  if (prompt_passphrase("The same again") != passphrase)
    refuse("the two passphrases differ; no key was written");
  return passphrase;
}

KeyOutput::KeyOutput(Session& session, const std::string& path, bool replaces)
    : out_(session, path, Content::encoded,
           {.secret = true, .overwrite = replaces || session.args().has(kForce)}),
      prompts_(session.args().has(kPassphrase)),
      options_{.armor = session.args().has(kArmor)} {
  session.args().at_most_one({kPassphrase, kNewPassphraseFile});
  if (prompts_) require_terminal("--passphrase prompts for one", kNewPassphraseFile);
  if (session.args().has(kNewPassphraseFile)) options_.passphrase = read_new_passphrase(session);
}

void KeyOutput::ask() {
  if (prompts_ && !is_protected()) options_.passphrase = prompt_new_passphrase("Passphrase for the new key");
}

void KeyOutput::keep_passphrase(const std::optional<SecretBytes>& passphrase) {
  if (!prompts_ && !is_protected()) options_.passphrase = passphrase;
}

void KeyOutput::write(const SecretKey& key) {
  ask();
  key.save(out_, options_);
}

}  // namespace latcrypt::cli
