#include "options/ledger_flags.hpp"

#include <algorithm>
#include <filesystem>
#include <mutex>

#include "files/output.hpp"
#include "files/paths.hpp"
#include "options/attribute_flags.hpp"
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

// The file appears with its first key in it, so a request that is refused leaves none behind.
std::optional<SecretKey> first_key(Session& session, const SecretKey& master, const KeyRequest& request,
                                   const std::string& path) {
  Ledger ledger = Ledger::start(master);
  SecretKey key = ledger.issue(session.context(), request);
  try {
    ledger.move_to(path);
  } catch (const Error& error) {
    if (error.system_code() != EEXIST) throw;
    return std::nullopt;  // Another run has just started the ledger.
  }
  console::status("started " + path + ", which does not list any key issued before now");
  return key;
}

bool lets_in_revoked(Context& context, const SecretKey& key, const std::string& ledger_file,
                     const PublicKey& to) {
  try {
    Ledger ledger = Ledger::open(context, key, ledger_file);
    ledger.adopt(context, to);
    if (Ledger::is_required(to.scheme())) return revoked_serials(ledger.public_key()) != revoked_serials(to);
    return std::ranges::any_of(ledger.keys(), &IssuedKey::revoked);
  } catch (const Error&) {
    return false;  // The caller needs no ledger, and the key may be a reader's or another authority's.
  }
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

// Opening the ledger and the public key as inputs keeps every output from replacing them. Only an extension
// may replace the public key, since it writes its successor.
Ledger open_ledger(Session& session, const SecretKey& master, const Flag& key_flag) {
  const std::string path = ledger_path(session, key_flag);
  Ledger ledger = Ledger::open(session.context(), master, path);
  session.open(path == kStandardStream ? "./-" : path);
  const std::optional<std::string> published = published_path(session, key_flag);
  const bool is_beside = published && is_regular_file(*published) && Ledger::is_required(master.scheme());
  if (session.args().has(kPublished) || is_beside) {
    const std::string& file = published.value();
    ledger.adopt(session.context(), key_flag == kExtend ? PublicKey::load(session.open_briefly(file))
                                                        : PublicKey::load(session.open(file)));
  } else if (Ledger::is_required(master.scheme())) {
    console::detail("no public key lies beside the master key, so only the ledger's revocations count");
  }
  return ledger;
}

void warn_if_unpublished(const Session& session, const Ledger& ledger) {
  const std::lock_guard held(ledger);
  const std::optional<std::string> path = published_path(session);
  if (!Ledger::is_required(ledger.master_key().scheme()) || !path || !is_regular_file(*path)) return;
  if (revoked_serials(PublicKey::load(FileSource(*path))) == revoked_serials(ledger.public_key())) return;
  console::warning(
      *path +
      " does not shut out every key that the ledger revokes; repeat any 'latcrypt revoke' to mend it");
}

void check_revocations(Session& session, std::span<const SecretKey> keys, const PublicKey& to) {
  const std::vector<std::string> paths = session.args().values(kKey);
  // A folder stands for several keys, and then no key's path is known.
  if (paths.size() != keys.size()) return;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (!lets_in_revoked(session.context(), keys[i], beside(paths[i], ".ledger"), to)) continue;
    const std::string sentence =
        session.args().value(kPublicKey) + " does not shut out every key that the ledger revokes; ";
    if (Ledger::is_required(to.scheme())) refuse(sentence + "give -p the newest public key");
    session.insist_on_warnings();
    console::warning(sentence + "under " + to.scheme() + " only 'latcrypt rotate' does");
  }
}

SecretKey issue(Session& session, const SecretKey& master, KeyRequest request) {
  const Arguments& args = session.args();
  if (args.has(kHolder)) request.holder(args.value(kHolder));
  if (!args.has(kHolder) && !has_ledger(session, master)) {
    SecretKey key = issue_unrecorded(session.context(), master, request);
    if (const auto path = file_beside(session, kKey, ".ledger"); path && is_regular_file(*path))
      console::warning(*path + " is no ledger of latcrypt's, so this key is not recorded");
    return key;
  }

  const std::string path = ledger_path(session, kKey);
  if (args.has(kOutput)) refuse_same_output(args.value(kOutput), path);
  if (std::error_code ignored;
      !path.empty() && !Ledger::is_required(master.scheme()) && !std::filesystem::exists(path, ignored)) {
    if (const auto key = first_key(session, master, request, path)) return *key;
  }
  Ledger ledger = open_ledger(session, master);
  // The output would refuse only at its commit, when the ledger has recorded the key.
  if (args.value_or(kOutput, kStandardStream) != kStandardStream)
    protect_inputs(session, args.value(kOutput));
  warn_if_unpublished(session, ledger);
  return ledger.issue(session.context(), request);
}

}  // namespace latcrypt::cli
