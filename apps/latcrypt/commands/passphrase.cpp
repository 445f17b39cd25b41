#include "terminal/passphrase.hpp"

#include <filesystem>

#include "files/in_place.hpp"
#include "files/key_output.hpp"
#include "files/paths.hpp"
#include "latcrypt/keyring.hpp"
#include "system/process.hpp"
#include "terminal/console.hpp"

namespace latcrypt::cli {
namespace {

constexpr Flag kRemove{"--remove", "", "Leave the key without a passphrase"};

constexpr const char* kDetails =
    R"(Asks for the old passphrase, if there is one, and twice for the new. The file is replaced whole
or not at all, and keeps its mode and armor. Copies of it still open with the old passphrase.
)";

constexpr const char* kExamples = R"(
latcrypt setup gpv -o ana
echo 'correct horse battery staple' > phrase
latcrypt passphrase -k ana.key --new-passphrase-file phrase
latcrypt passphrase -k ana.key --passphrase-file phrase --remove
)";

bool opens_with(const std::string& path, const SecretBytes& passphrase) {
  try {
    SecretKey::load(FileSource(path), {.passphrase = [&] { return passphrase; }});
    return true;
  } catch (const Error& error) {
    if (error.cause() != Cause::passphrase) throw;
    return false;
  }
}

// Returns nothing if the key has the new passphrase already, as after a run that was killed at its very end.
std::optional<SecretKey> open_key(Session& session, const std::string& path,
                                  const std::optional<SecretBytes>& next) {
  try {
    return session.secret_key();
  } catch (const Error& error) {
    if (error.cause() != Cause::passphrase || !next || !opens_with(path, *next)) throw;
    return std::nullopt;
  }
}

void warn_if_shared(const std::string& path) {
  using std::filesystem::perms;
  if ((std::filesystem::status(path).permissions() & (perms::group_read | perms::others_read)) != perms::none)
    console::warning(path + ": other users can read this file, and it now has no passphrase");
}

void run(Session& session) {
  const Arguments& args = session.args();
  args.at_most_one({kRemove, kNewPassphraseFile});
  const std::string& path = args.value(kKey);
  if (path == kStandardStream || is_stream(path))
    args.misused("passphrase replaces a key's file, so -k cannot name a stream");
  SecretSaveOptions options;
  const bool prompts = !args.has(kRemove) && !args.has(kNewPassphraseFile);
  if (prompts) require_terminal("passphrase asks for the new one", kNewPassphraseFile);
  if (args.has(kNewPassphraseFile)) options.passphrase = read_new_passphrase(session);

  const InPlaceLock lock(path);
  const FileStamp stamp(path);
  const std::optional<SecretKey> key = open_key(session, path, options.passphrase);
  if (!key) return console::notice(path + " has the new passphrase already");
  if (args.has(kRemove) && !session.opened_protected_key())
    return console::status(path + " has no passphrase");
  FileSource stored(path);
  options.armor = outline(stored).armor;

  // A file that replaces another is private until it is committed, and then takes that one's mode.
  FileSink out(path, {.durable = true});
  if (prompts) options.passphrase = prompt_new_passphrase("New passphrase for " + path);
  key->save(out, options);
  stamp.expect_unchanged();
  {
    const DeferredSignals deferred;
    out.commit();
  }
  lock.warn_of_other_names();
  if (args.has(kRemove)) warn_if_shared(path);
  console::status("wrote " + path);
}

}  // namespace

Command passphrase_command() {
  return {.name = "passphrase",
          .summary = "Add, change or remove the passphrase of a secret key",
          .details = kDetails,
          .flags = {kKey.with_help("The secret key, of any kind"), kPassphraseFile,
                    kNewPassphraseFile.with_help("The new passphrase is this file's first line"), kRemove},
          .examples = kExamples,
          .run = run};
}

}  // namespace latcrypt::cli
