#include <sys/stat.h>

#include <cstdio>

#include "files/key_output.hpp"
#include "scheme.hpp"
#include "system/process.hpp"
#include "terminal/console.hpp"
#include "terminal/text.hpp"

namespace latcrypt::cli {
namespace {

constexpr Flag kName{kOutput.names, "NAME", "Write NAME.pub and NAME.key"};

// What is at the public key's path now, to be put back if the secret key cannot follow it.
class PreviousFile {
 public:
  explicit PreviousFile(std::string path) : path_(std::move(path)) {
    struct stat status {};
    existed_ = stat(path_.c_str(), &status) == 0;
    if (!existed_ || !S_ISREG(status.st_mode)) return;
    FileSource in(path_);
    Bytes buffer(BUFSIZ);
    while (const std::size_t count = in.read(buffer)) content_.write(ByteView(buffer).first(count));
  }

  void restore() const {
    if (!existed_) {
      std::remove(path_.c_str());
      return;
    }
    FileSink out(path_);
    out.write(content_.bytes());
    out.commit();
  }

 private:
  std::string path_;
  bool existed_;
  MemorySink content_;
};

// The secret key goes last: it may replace the only copy of another.
void commit_both(const std::string& public_path, Output& public_out, KeyOutput& secret_out) {
  const PreviousFile previous(public_path);
  const DeferredSignals deferred;
  public_out.commit();
  try {
    secret_out.commit();
  } catch (const Error&) {
    previous.restore();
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
  KeyOutput secret_out(session, secret_path);
  Output public_out(session, public_path, Content::encoded, {.overwrite = args.has(kForce), .durable = true});

  const KeyPair keys = setup(session);
  keys.public_key.save(public_out, {.armor = args.has(kArmor)});
  secret_out.write(keys.secret_key);
  commit_both(public_path, public_out, secret_out);

  if (session.opened_protected_key() && !secret_out.is_protected()) {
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
