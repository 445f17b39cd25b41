#include <charconv>
#include <mutex>
#include <set>

#include "files/paths.hpp"
#include "latcrypt/keyring.hpp"
#include "options/ledger_flags.hpp"
#include "terminal/console.hpp"

namespace latcrypt::cli {
namespace {

constexpr Flag kHolders{kHolder.names, kHolder.value, "Revoke every key of this holder. Repeats", true};
constexpr Flag kSerial{"--serial", "N", "Revoke the key with this serial. Repeats", true};

/// Past so many wires for the holders, they outweigh the attributes in most files.
constexpr std::size_t kManyWires = 64;

constexpr const char* kDetails = R"(
Under kpabe-compact, a revoked key opens nothing that is encrypted to the rewritten public key.
It still opens older files, until 'latcrypt reseal' has replaced them.
Under kpabe, cpabe and ibe, this only marks the ledger, for 'latcrypt rotate'.
)";

constexpr const char* kExamples = R"(
latcrypt setup kpabe-compact --attributes hr,legal -o org
latcrypt keygen -k org.key --holder bob --policy legal -o bob.key
latcrypt revoke -k org.key --holder bob
echo 'Not for Bob.' | latcrypt encrypt -p org.pub -A legal -o memo.lc
latcrypt decrypt -k bob.key memo.lc  # exits 3
)";

std::uint32_t serial_in(const Arguments& args, const std::string& text) {
  std::uint32_t serial = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), serial);
  if (failure != std::errc() || end != text.data() + text.size())
    args.misused("--serial takes a key's serial, such as 3, not '" + text + "'");
  return serial;
}

std::vector<std::uint32_t> chosen_serials(Session& session, const Ledger& ledger) {
  std::set<std::uint32_t> serials;
  for (const std::string& text : session.args().values(kSerial))
    serials.insert(serial_in(session.args(), text));
  for (const std::string& holder : session.args().values(kHolders)) {
    const std::vector<std::uint32_t> own = ledger.serials_of(session.context(), holder);
    serials.insert(own.begin(), own.end());
  }
  return {serials.begin(), serials.end()};
}

std::string counted(const std::vector<std::uint32_t>& serials) {
  return std::to_string(serials.size()) + (serials.size() == 1 ? " key" : " keys");
}

// The ledger comes first, so repeating an interrupted run publishes what it entered.
void revoke_and_publish(Session& session, Ledger& ledger, const std::vector<std::uint32_t>& serials) {
  const std::optional<std::string> path = published_path(session);
  if (!path) session.args().misused("the master key is not a regular file, so revoke needs -p");
  if (*path == kStandardStream || is_stream(*path))
    refuse("revoke rewrites the public key, so -p needs a regular file");
  if (!is_regular_file(*path))
    throw file_error(Cause::system, *path, "there is no public key here to rewrite; name it with -p", ENOENT);
  const PublicKey old = PublicKey::load(FileSource(*path));
  ledger.adopt(session.context(), old);
  FileSource again(*path);
  const bool is_armored = outline(again).armor;
  FileSink out(*path, {.durable = true});

  const PublicKey next = ledger.revoke(serials);
  if (next.fingerprint() == old.fingerprint())
    return console::notice("already revoked; " + *path + " is unchanged");
  try {
    next.save(out, {.armor = is_armored});
    out.commit();
  } catch (const Error& error) {
    throw DetailedError(error).saying(error.what() +
                                      std::string("; nobody is shut out until this command is repeated"));
  }
  console::status("revoked " + counted(serials) + "; hand out the new " + *path +
                  ", and reseal the older files, which a revoked key still opens");
  if (holder_wires(next) > kManyWires) {
    console::warning("every file now carries " + std::to_string(holder_wires(next)) +
                     " wires for the keys that are left; 'latcrypt rotate' brings that back to one");
  }
}

void run(Session& session) {
  if (!session.args().has(kHolders) && !session.args().has(kSerial))
    session.args().misused("revoke needs --holder or --serial");
  const SecretKey master = session.secret_key();
  Ledger ledger = open_ledger(session, master);
  const std::lock_guard held(ledger);
  const std::vector<std::uint32_t> serials = chosen_serials(session, ledger);
  if (Ledger::is_required(master.scheme())) return revoke_and_publish(session, ledger, serials);
  ledger.revoke(serials);
  console::warning("marked " + counted(serials) + " in the ledger, but under " + master.scheme() +
                   " only 'latcrypt rotate' shuts a key out");
}

}  // namespace

Command revoke_command() {
  return {.name = "revoke",
          .summary = "Shut keys out of new files and messages",
          .details = kDetails,
          .flags = {kKey.with_help("The master key"), kHolders, kSerial, kLedger,
                    kPublicKey.with_help("The public key to rewrite (default: NAME.pub, beside NAME.key)"),
                    kPassphraseFile},
          .examples = kExamples,
          .run = run};
}

}  // namespace latcrypt::cli
