#include "options/ledger_flags.hpp"

#include <filesystem>

#include "files/paths.hpp"
#include "terminal/console.hpp"

namespace latcrypt::cli {
namespace {

// A key that came through a pipe has no folder.
std::optional<std::string> file_beside(const Session& session, const Flag& key_flag,
                                       std::string_view suffix) {
  const std::string& given = session.args().value(key_flag);
  const std::string path = given == kStandardStream ? "/dev/stdin" : given;
  if (!is_regular_file(resolved(path))) return std::nullopt;
  return beside(path, suffix);
}

std::string ledger_path(const Session& session, const Flag& key_flag) {
  if (session.args().has(kLedger)) return session.args().value(kLedger);
  if (auto path = file_beside(session, key_flag, ".ledger")) return *path;
  refuse("the master key is not a regular file, so no ledger lies beside it; name one with --ledger");
}

// Opening the ledger as an input keeps every output from replacing it.
Ledger with_revocations(Session& session, Ledger ledger, const Flag& key_flag) {
  session.open(std::filesystem::absolute(ledger_path(session, key_flag)).string());
  const std::optional<std::string> path = published_path(session, key_flag);
  const bool is_named = session.args().has(kPublished);
  if (!is_named && !(path && is_regular_file(*path) && Ledger::is_required(ledger.master_key().scheme())))
    return ledger;
  FileSource in = session.open_briefly(*path);
  ledger.adopt(session.context(), PublicKey::load(in));
  return ledger;
}

}  // namespace

std::string beside(const std::string& key_path, std::string_view suffix) {
  std::error_code ignored;
  std::filesystem::path path = std::filesystem::is_symlink(key_path, ignored) ? resolved(key_path) : key_path;
  if (path.extension() == ".key") path.replace_extension();
  return path.string().append(suffix);
}

// Where only the key is a link, setup wrote the public key beside the link.
std::optional<std::string> published_path(const Session& session, const Flag& key_flag) {
  if (session.args().has(kPublished)) return session.args().value(kPublished);
  std::optional<std::string> path = file_beside(session, key_flag, ".pub");
  if (path && !is_regular_file(*path)) {
    const auto by_link = std::filesystem::path(session.args().value(key_flag)).replace_extension(".pub");
    if (is_regular_file(by_link)) return by_link;
  }
  return path;
}

bool has_ledger(const Session& session, const SecretKey& master, const Flag& key_flag) {
  if (!Ledger::is_possible(master.scheme()) || master.kind() != "master-key") return false;
  if (Ledger::is_required(master.scheme()) || session.args().has(kLedger)) return true;
  const std::optional<std::string> path = file_beside(session, key_flag, ".ledger");
  return path && Ledger::is_at(*path);
}

Ledger open_ledger(Session& session, const SecretKey& master, const Flag& key_flag) {
  return with_revocations(session, Ledger::open(session.context(), master, ledger_path(session, key_flag)),
                          key_flag);
}

SecretKey issue(Session& session, const SecretKey& master, KeyRequest request) {
  const Arguments& args = session.args();
  if (args.has(kHolder)) request.holder(args.value(kHolder));
  if (!args.has(kHolder) && !has_ledger(session, master))
    return issue_unrecorded(session.context(), master, request);

  const std::string path = ledger_path(session, kKey);
  if (args.has(kOutput)) refuse_same_output(args.value(kOutput), path);
  const bool existed = is_regular_file(path);
  Ledger ledger = with_revocations(session, Ledger::open_or_start(session.context(), master, path), kKey);
  if (!existed) console::status("started " + path + ", which does not list any key issued before now");
  return ledger.issue(session.context(), request);
}

}  // namespace latcrypt::cli
