#include <cstddef>

#include "files/batch.hpp"
#include "latcrypt/gpv.hpp"

namespace latcrypt::cli {
namespace {

// This many signatures keep every core busy, and take a few megabytes.
constexpr std::size_t kSignaturesAtOnce = 256;

constexpr const char* kExamples = R"(
latcrypt setup gpv -o me
echo 'I agree.' > terms.txt
latcrypt sign -k me.key -o terms.sig terms.txt
latcrypt sign -k me.key --output-dir signatures terms.txt me.pub
)";

void run(Session& session) {
  Batch batch(session, {.append = ".sig"});
  gpv::BatchSigner queue(session.context(), session.secret_key(), {.armor = session.args().has(kArmor)});
  batch.run(Content::encoded, {.width = kSignaturesAtOnce,
                               .begin = [&](Source& in) { queue.push(in); },
                               .finish = [&](Sink& out) { queue.pop(out); }});
}

}  // namespace

Command sign_command() {
  return {.name = "sign",
          .summary = "Make a detached signature of files, or of standard input",
          .operands = kInputFiles,
          .flags = {kKey, kOutput, kOutputDir.with_help("Write each signature to DIR/NAME.sig"), kArmor,
                    kPassphraseFile},
          .examples = kExamples,
          .run = run};
}

}  // namespace latcrypt::cli
