#include "latcrypt/gpv.hpp"
#include "session.hpp"
#include "terminal/console.hpp"

namespace latcrypt::cli {
namespace {

constexpr Flag kSignature{"-s,--signature", "FILE", "The signature"};

constexpr const char* kExamples = R"(
latcrypt setup gpv -o me
echo 'I agree.' > terms.txt
latcrypt sign -k me.key -o terms.sig terms.txt
latcrypt verify -p me.pub -s terms.sig terms.txt
echo 'I refuse.' | latcrypt verify -p me.pub -s terms.sig    # exits 4
)";

void run(Session& session) {
  const PublicKey key = session.public_key();
  FileSource& signature = session.open(kSignature);
  gpv::verify(session.context(), key, session.open_operand(), signature);
  console::status("good signature by the key " + key.fingerprint());
}

}  // namespace

Command verify_command() {
  return {
      .name = "verify",
      .summary = "Check a signature of a file, or of standard input",
      .details = "Exits 0 if it is good, 3 if it names another key, and 4 if it or the file was changed.\n",
      .operands = {"[FILE]", 1},
      .flags = {kPublicKey.with_help("The signer's public key"), kSignature},
      .examples = kExamples,
      .run = run};
}

}  // namespace latcrypt::cli
