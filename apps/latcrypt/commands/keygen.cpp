#include <sys/stat.h>
#include <unistd.h>

#include "files/key_output.hpp"
#include "options/ledger_flags.hpp"
#include "scheme.hpp"
#include "terminal/console.hpp"

namespace latcrypt::cli {
namespace {

void warn_of_shared_redirection() {
  struct stat status {};
  if (fstat(STDOUT_FILENO, &status) == 0 && S_ISREG(status.st_mode) && (status.st_mode & S_IROTH) != 0) {
    console::warning("the key goes to a file that others can read; -o would make it private");
  }
}

void run(Session& session) {
  const std::string path = session.args().value_or(kOutput, kStandardStream);
  const SecretKey issuer = session.secret_key();
  auto& keygen = part_of(issuer.scheme(), &Scheme::keygen, session);
  KeyOutput out(session, path);
  // A ledger must not record a key that a mistyped passphrase then withholds.
  if (has_ledger(session, issuer) || session.args().has(kHolder)) out.ask();
  out.write(keygen(session, issuer));
  out.commit();
  if (path == kStandardStream) {
    warn_of_shared_redirection();
  } else {
    console::detail("wrote " + path);
  }
}

}  // namespace

Command keygen_command() {
  return with_schemes(&Scheme::keygen,
                      {.name = "keygen",
                       .summary = "Issue a key",
                       .flags = {kKey.with_help("The secret key that setup made"), kOutput, kArmor, kForce,
                                 kPassphrase, kNewPassphraseFile, kPassphraseFile},
                       .run = run});
}

}  // namespace latcrypt::cli
