#include <algorithm>
#include <filesystem>
#include <mutex>

#include "files/file_transaction.hpp"
#include "files/key_output.hpp"
#include "files/output.hpp"
#include "files/paths.hpp"
#include "latcrypt/reason.hpp"
#include "options/attribute_flags.hpp"
#include "options/ledger_flags.hpp"
#include "terminal/console.hpp"

namespace latcrypt::cli {
namespace {

constexpr Flag kName{kOutput.names, "NAME", "Write NAME.pub, NAME.key and NAME.ledger"};
constexpr Flag kNewScheme{"--scheme", "kpabe|kpabe-compact", "Move a key-policy authority to this scheme"};

constexpr const char* kDetails = R"(
Each key of the ledger that is not revoked gets a successor. The old files stay as they are:
keep the old master key until 'latcrypt reseal' has moved every ciphertext.
)";

constexpr const char* kExamples = R"(
latcrypt setup kpabe --attributes hr,legal -o org
latcrypt keygen -k org.key --holder ana --policy 'legal or hr' -o ana.key
latcrypt rotate -k org.key --scheme kpabe-compact -o org2 --output-dir keys
latcrypt inspect keys/ana.key
)";

/// The folder of the new keys. If it is made here, it is private, and goes again if it stays empty.
class KeyFolder {
 public:
  explicit KeyFolder(const std::string& path) : path_(path) {
    std::error_code failure;
    is_new_ = std::filesystem::create_directories(path_, failure);
    if (failure) throw file_error(Cause::system, path, failure.message(), failure.value());
    if (is_new_) std::filesystem::permissions(path_, std::filesystem::perms::owner_all, failure);
  }
  KeyFolder(const KeyFolder&) = delete;
  KeyFolder& operator=(const KeyFolder&) = delete;
  ~KeyFolder() {
    if (std::error_code ignored; is_new_) std::filesystem::remove(path_, ignored);
  }

 private:
  std::filesystem::path path_;
  bool is_new_;
};

std::optional<Ledger> old_ledger(Session& session, const SecretKey& master) {
  try {
    if (has_ledger(session, master)) return open_ledger(session, master);
  } catch (const Error& error) {
    if (error.reason() != Reason::missing_ledger || session.args().has(kLedger)) throw;
  }
  return std::nullopt;
}

std::vector<std::string> key_places(const Session& session, const std::vector<IssuedKey>& keys) {
  if (keys.empty()) return {};
  const std::filesystem::path folder = session.args().value(kOutputDir);
  std::vector<std::string> reserved;
  for (const std::string& master : {session.args().value(kKey), session.args().value(kName) + ".key"}) {
    const std::filesystem::path path = resolved(master);
    if (std::error_code ignored; std::filesystem::equivalent(path.parent_path(), folder, ignored))
      reserved.push_back(path.filename());
  }
  std::vector<std::string> places = key_file_names(keys, reserved);
  for (std::string& place : places) place = folder / place;
  return places;
}

void write_authority(Session& session, Ledger& next, KeyOutput& secret_out, const std::string& public_path,
                     const std::string& ledger_path) {
  secret_out.write(next.master_key());
  secret_out.commit();
  next.move_to(ledger_path);
  FileSink public_out(public_path, {.durable = true});
  next.public_key().save(public_out, {.armor = session.args().has(kArmor)});
  public_out.commit();
}

void report(const std::string& name, const std::vector<IssuedKey>& keys,
            const std::vector<std::string>& places) {
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (std::filesystem::path(places[i]).stem() == keys[i].holder()) continue;
    console::notice(places[i] + " succeeds the key with the serial " + std::to_string(keys[i].serial()) +
                    (keys[i].holder().empty() ? "" : ", of " + keys[i].holder()));
  }
  console::status("wrote " + name + ".pub, " + name + ".key, " + name + ".ledger and " +
                  std::to_string(keys.size()) + (keys.size() == 1 ? " key" : " keys") +
                  "; 'latcrypt reseal' moves the stored files");
}

void run(Session& session) {
  const Arguments& args = session.args();
  const std::string& name = args.value(kName);
  if (name.empty() || name == kStandardStream || name.ends_with('/'))
    args.misused("rotate writes NAME.pub and NAME.key, so -o needs a name");
  RotateSettings settings;
  if (args.has(kNewScheme)) settings.scheme(args.value(kNewScheme));
  if (args.has(kSchema) || args.has(kBools)) settings.schema(read_schema(session));
  const SecretKey master = session.secret_key();
  std::optional<Ledger> ledger = old_ledger(session, master);

  // No key may be issued or revoked between the reading of the list and the writing of its successors.
  std::unique_lock<Ledger> held;
  std::vector<IssuedKey> keys;
  if (ledger) {
    held = std::unique_lock(*ledger);
    keys = ledger->keys();
    std::erase_if(keys, std::mem_fn(&IssuedKey::revoked));
  }
  std::optional<KeyFolder> folder;
  if (!keys.empty()) folder.emplace(args.value(kOutputDir));
  const std::vector<std::string> places = key_places(session, keys);

  const std::string public_path = name + ".pub";
  refuse_same_output(public_path, name + ".key");
  // Not even --force replaces the old files, since the stored ones open only with the old authority.
  protect_inputs(session, name + ".key");
  FileTransaction files(public_path, args.has(kForce));
  const auto add = [&](const std::string& place) {
    protect_inputs(session, place);
    return files.add(place);
  };
  protect_inputs(session, public_path);
  KeyOutput secret_out(session, add(name + ".key"));
  const std::string ledger_draft = add(beside(name + ".key", ".ledger"));
  std::vector<std::string> drafts(places.size());
  std::ranges::transform(places, drafts.begin(), add);
  secret_out.ask();

  const auto save = [&](const IssuedKey& entry, const SecretKey& key) {
    console::set_progress_prefix("[" + std::to_string(entry.serial() + 1) + "/" +
                                 std::to_string(keys.size()) + "] ");
    FileSink out(drafts.at(entry.serial()), {.secret = true});
    key.save(out, {.armor = args.has(kArmor)});
    out.commit();
  };
  Ledger next = ledger ? ledger->rotate(session.context(), settings, save)
                       : Ledger::rotate_unrecorded(session.context(), master, settings);
  write_authority(session, next, secret_out, files.marker_draft(), ledger_draft);
  files.commit();

  if (!ledger)
    console::warning("there is no ledger, so no key was reissued; issue them with 'latcrypt keygen'");
  if (ledger && Ledger::is_required(master.scheme()) && !args.has(kPublished) &&
      !is_regular_file(published_path(session).value_or("")))
    console::warning(
        "the old public key was not found, so only the ledger's revocations counted; -p names it");
  if (session.opened_protected_key() && !secret_out.is_protected())
    console::warning(
        name + ".key has no passphrase, unlike the key that it succeeds; 'latcrypt passphrase' sets one");
  report(name, keys, places);
}

}  // namespace

Command rotate_command() {
  return {.name = "rotate",
          .summary = "Make a new authority, and reissue the keys that are not revoked",
          .details = kDetails,
          .flags = {kKey.with_help("The old master key"), kName,
                    kOutputDir.with_help("Write the new keys here, as HOLDER.key"), kNewScheme,
                    kSchema.with_help("The new authority's schema (default: the old one's)"), kBools, kLedger,
                    kPublished, kArmor, kForce,
                    kPassphrase.with_help("Protect the new master key with a passphrase"),
                    kNewPassphraseFile.with_help("Protect the new master key with this file's first line"),
                    kPassphraseFile},
          .examples = kExamples,
          .run = run};
}

}  // namespace latcrypt::cli
