#include "files/key_pair_output.hpp"

#include <cerrno>

#include "files/file_lock.hpp"
#include "files/paths.hpp"
#include "files/rollback.hpp"
#include "options/attribute_flags.hpp"
#include "options/ledger_flags.hpp"

namespace latcrypt::cli {
namespace {

std::string secret_path_of(const std::string& name) {
  refuse_same_output(name + ".pub", name + ".key");
  return name + ".key";
}

DetailedError ledger_in_the_way(const std::string& path) {
  return file_error(Cause::request, path, "exists already; --force overwrites it", EEXIST);
}

}  // namespace

KeyPairOutput::KeyPairOutput(Session& session, const std::string& name)
    : args_(session.args()),
      public_path_(name + ".pub"),
      secret_path_(secret_path_of(name)),
      ledger_path_(args_.value_or(kLedger, beside(secret_path_, ".ledger"))),
      is_in_place_(args_.has(kExtend) && Ledger::is_required(args_.operands().front()) &&
                   resolved(args_.value(kExtend)) == resolved(secret_path_)),
      replaces_(is_in_place_ || args_.has(kForce)),
      secret_out_(session, secret_path_, replaces_),
      public_out_(session, public_path_, Content::encoded, {.overwrite = replaces_, .durable = true}) {
  refuse_same_output(ledger_path_, secret_path_);
  refuse_same_output(ledger_path_, public_path_);
}

void KeyPairOutput::write(const KeyPair& keys) {
  keys.public_key.save(public_out_, {.armor = args_.has(kArmor)});
  secret_out_.write(keys.secret_key);
}

void KeyPairOutput::place(Ledger& ledger) const {
  try {
    ledger.move_to(ledger_path_, args_.has(kForce));
  } catch (const Error& error) {
    if (error.system_code() != EEXIST) throw;
    throw ledger_in_the_way(ledger_path_);
  }
}

// The old public key goes first and the new one comes last, so SIGKILL can never leave a public key whose
// secret key is gone: whatever was encrypted to it would be lost. A ledger comes and goes with its master
// key, but for an extension's, which is in place already.
void KeyPairOutput::commit(std::optional<Ledger> ledger) {
  const FileLock lock(secret_path_);
  const bool is_extension = ledger && args_.has(kExtend);
  const bool is_stale = !ledger && Ledger::is_at(ledger_path_);
  if (is_stale && !args_.has(kForce)) throw ledger_in_the_way(ledger_path_);

  Rollback old_public(public_path_);
  Rollback old_secret(secret_path_, /*secret=*/true);
  std::optional<Rollback> old_ledger;
  if (is_stale || (ledger && !is_extension)) old_ledger.emplace(ledger_path_, /*secret=*/true);
  // A key that is extended in place still opens all that its old public key seals.
  if (replaces_ && !is_in_place_) old_public.remove();
  bool secret_replaced = false;
  try {
    secret_out_.commit();
    secret_replaced = true;
    if (is_stale) old_ledger->remove();
    if (ledger) place(*ledger);
    public_out_.commit();
  } catch (const Error&) {
    if (secret_replaced) old_secret.restore();
    if (secret_replaced && old_ledger) old_ledger->restore();
    if (replaces_ && !is_in_place_) old_public.restore();
    throw;
  }
  wrote_ledger_ = ledger.has_value();
}

std::string KeyPairOutput::summary() const {
  return public_path_ + " (to hand out)" + (wrote_ledger_ ? ", " : " and ") + secret_path_ +
         " (to keep secret)" + (wrote_ledger_ ? " and " + ledger_path_ + " (to keep with it)" : "");
}

}  // namespace latcrypt::cli
