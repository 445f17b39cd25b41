#include <optional>

#include "files/extension_record.hpp"
#include "files/file_lock.hpp"
#include "files/key_output.hpp"
#include "files/paths.hpp"
#include "files/rollback.hpp"
#include "options/attribute_flags.hpp"
#include "scheme.hpp"
#include "system/process.hpp"
#include "terminal/console.hpp"
#include "terminal/text.hpp"

namespace latcrypt::cli {
namespace {

constexpr Flag kName{kOutput.names, "NAME", "Write NAME.pub and NAME.key"};

/// The two files that setup writes.
class KeyPairOutput {
 public:
  KeyPairOutput(Session& session, const std::string& public_path, const std::string& secret_path)
      : args_(session.args()),
        public_path_(public_path),
        secret_path_(secret_path),
        secret_out_(session, secret_path),
        public_out_(session, public_path, Content::encoded,
                    {.overwrite = args_.has(kForce), .durable = true}) {}

  void write(const KeyPair& keys) {
    keys.public_key.save(public_out_, {.armor = args_.has(kArmor)});
    secret_out_.write(keys.secret_key);
  }

  // The old public key goes first and the new one comes last, so SIGKILL can never leave a public key whose
  // secret key is gone: whatever was encrypted to it would be lost.
  void commit() {
    const FileLock lock(secret_path_);
    Rollback old_public(public_path_);
    Rollback old_secret(secret_path_, /*secret=*/true);
    if (args_.has(kForce)) old_public.remove();
    bool secret_replaced = false;
    try {
      secret_out_.commit();
      secret_replaced = true;
      public_out_.commit();
    } catch (const Error&) {
      if (secret_replaced) old_secret.restore();
      if (args_.has(kForce)) old_public.restore();
      throw;
    }
  }

  [[nodiscard]] bool is_protected() const { return secret_out_.is_protected(); }

 private:
  const Arguments& args_;
  std::string public_path_;
  std::string secret_path_;
  KeyOutput secret_out_;
  Output public_out_;
};

// A key that is only written again, under the same schema, gives out no new codes.
std::optional<Extension> extension_of(const Session& session, const KeyPair& keys) {
  const std::optional<SecretKey>& master = session.last_secret_key();
  if (!master || !session.args().has(kExtend)) return std::nullopt;
  Extension extension{session.args().value(kExtend), master->public_key().fingerprint(),
                      keys.public_key.fingerprint()};
  if (extension.from == extension.to) return std::nullopt;
  return extension;
}

// The record comes before the keys, so no extended key exists without one.
void commit(KeyPairOutput& out, const std::optional<Extension>& extension) {
  const DeferredSignals deferred;
  if (!extension) return out.commit();
  ExtensionRecord record(*extension);
  try {
    out.commit();
  } catch (const Error&) {
    record.withdraw();
    throw;
  }
}

void run(Session& session) {
  const Arguments& args = session.args();
  if (args.operands().empty()) args.misused("setup needs a scheme, such as kpabe");
  auto& setup = part_of(args.operands().front(), &Scheme::setup, session);
  const std::string& name = args.value(kName);
  if (name.empty() || name == kStandardStream || name.ends_with('/')) {
    args.misused("setup writes NAME.pub and NAME.key, so -o needs a name");
  }
  const std::string public_path = name + ".pub";
  const std::string secret_path = name + ".key";
  refuse_same_output(public_path, secret_path);
  KeyPairOutput out(session, public_path, secret_path);

  const KeyPair keys = setup(session);
  const std::optional<Extension> extension = extension_of(session, keys);
  if (extension) refuse_second_extension(*extension);
  out.write(keys);
  commit(out, extension);

  if (session.opened_protected_key() && !out.is_protected()) {
    console::warning(secret_path +
                     " has no passphrase, unlike the key that it extends; --passphrase sets one");
  }
  console::status("wrote " + public_path + " (to hand out) and " + secret_path + " (to keep secret)");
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
