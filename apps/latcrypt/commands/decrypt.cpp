#include "batch.hpp"
#include "scheme.hpp"

namespace latcrypt::cli {
namespace {

void run(Session& session) {
  Batch batch(session, {.remove = kCiphertextSuffix});
  const SecretKey key = session.secret_key();
  batch.run(Content::plain, part_of(key.scheme(), &Scheme::decrypt, session)(session, key));
}

}  // namespace

Command decrypt_command() {
  return with_schemes(
      &Scheme::decrypt,
      {.name = "decrypt",
       .summary = "Open ciphertexts with a secret key",
       .details =
           "A file is written whole or not at all. A pipe gets each part once it is authenticated, so\n"
           "check the exit code before you rely on having it all.\n",
       .operands = kInputFiles,
       .flags = {kKey, kOutput, kOutputDir.with_help("Write each input NAME.lc to DIR/NAME"),
                 kPassphraseFile},
       .run = run});
}

}  // namespace latcrypt::cli
