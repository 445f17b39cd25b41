#include <mutex>
#include <optional>

#include "files/extension_record.hpp"
#include "files/key_pair_output.hpp"
#include "latcrypt/cpabe.hpp"
#include "latcrypt/kpabe.hpp"
#include "options/attribute_flags.hpp"
#include "options/ledger_flags.hpp"
#include "scheme.hpp"
#include "system/process.hpp"
#include "terminal/console.hpp"
#include "terminal/text.hpp"

namespace latcrypt::cli {
namespace {

constexpr Flag kName{kOutput.names, "NAME", "Write NAME.pub and NAME.key"};

KeyPair extended_alone(const Session& session, const SecretKey& master, const Schema& schema) {
  const std::string& scheme = session.args().operands().front();
  KeyPair keys = scheme == "cpabe" ? cpabe::extend(master, schema) : kpabe::extend(master, schema);
  if (master.scheme() != scheme)
    refuse(session.args().value(kExtend) + ": this is a key for " + master.scheme() + ", not for " + scheme);
  return keys;
}

Extension extension_to(const Session& session, const SecretKey& master, const KeyPair& keys) {
  return {session.args().value(kExtend), master.public_key().fingerprint(),
          keys.secret_key.public_key().fingerprint()};
}

// The record comes before the keys, so no extended key exists without one. A key that is only written again,
// under the same schema, gives out no new codes.
void write_extension(KeyPairOutput& out, const Extension& extension, const KeyPair& keys,
                     const std::optional<Ledger>& ledger) {
  out.write(keys);
  const DeferredSignals deferred;
  std::optional<ExtensionRecord> record;
  if (extension.from != extension.to) record.emplace(extension);
  try {
    out.commit(ledger);
  } catch (const Error&) {
    if (record) record->withdraw();
    throw;
  }
}

// The ledger moves before the new keys exist, since they must not issue while the old file can. If this
// repeats an earlier run, the file at the new place knows the later revocations.
void extend_recorded(Session& session, KeyPairOutput& out, const SecretKey& master, const Schema& schema) {
  out.secret().ask();
  Ledger ledger = open_ledger(session, master, kExtend);
  const std::lock_guard held(ledger);
  KeyPair keys = ledger.extend(schema);
  out.place(ledger);
  keys.public_key = ledger.public_key();
  write_extension(out, extension_to(session, master, keys), keys, ledger);
}

SecretKey replaced_master(Session& session, KeyPairOutput& out) {
  FileSource in = session.open_briefly(session.args().value(kExtend));
  SecretKey master = session.secret_key(in);
  out.secret().keep_passphrase(session.last_passphrase());
  return master;
}

void extend(Session& session, KeyPairOutput& out) {
  const Schema schema = read_schema(session);
  const SecretKey master = out.is_in_place() ? replaced_master(session, out) : session.secret_key(kExtend);
  if (master.scheme() == session.args().operands().front() && Ledger::is_required(master.scheme()))
    return extend_recorded(session, out, master, schema);

  const KeyPair keys = extended_alone(session, master, schema);
  const Extension extension = extension_to(session, master, keys);
  if (extension.from != extension.to) refuse_second_extension(extension);
  if (has_ledger(session, master, kExtend)) return extend_recorded(session, out, master, schema);
  write_extension(out, extension, keys, std::nullopt);
}

void start(Session& session, KeyPairOutput& out, const KeyPair& keys) {
  std::optional<Ledger> ledger;
  if (Ledger::is_required(keys.secret_key.scheme()) || session.args().has(kLedger))
    ledger = Ledger::start(keys.secret_key);
  out.write(keys);
  const DeferredSignals deferred;
  out.commit(ledger);
}

void run(Session& session) {
  const Arguments& args = session.args();
  if (args.operands().empty()) args.misused("setup needs a scheme, such as kpabe");
  auto& setup = part_of(args.operands().front(), &Scheme::setup, session);
  const std::string& name = args.value(kName);
  if (name.empty() || name == kStandardStream || name.ends_with('/')) {
    args.misused("setup writes NAME.pub and NAME.key, so -o needs a name");
  }
  if (args.has(kPublished) && !args.has(kExtend)) args.misused("setup takes -p only with --extend");
  KeyPairOutput out(session, name);
  if (args.has(kExtend)) {
    extend(session, out);
  } else {
    start(session, out, setup(session));
  }

  if (session.opened_protected_key() && !out.secret().is_protected()) {
    console::warning(name + ".key has no passphrase, unlike the key that it extends; --passphrase sets one");
  }
  console::status("wrote " + out.summary());
}

std::vector<std::string> scheme_names() {
  std::vector<std::string> names;
  for (const Scheme& scheme : schemes()) names.emplace_back(scheme.name);
  return names;
}

std::string list_of_schemes() {
  Columns rows;
  for (const Scheme& scheme : schemes()) rows.emplace_back(scheme.name, scheme.summary);
  return "\nSchemes:\n" + two_columns(rows);
}

}  // namespace

Command setup_command() {
  return with_schemes(&Scheme::setup, {.name = "setup",
                                       .summary = "Make a public key and its secret key",
                                       .details = list_of_schemes(),
                                       .operands = {"SCHEME", 1},
                                       .operand_words = scheme_names(),
                                       .flags = {kName, kArmor, kForce, kPassphrase, kNewPassphraseFile},
                                       .run = run});
}

}  // namespace latcrypt::cli
