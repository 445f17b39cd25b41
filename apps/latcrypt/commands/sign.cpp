#include <algorithm>

#include "files/batch.hpp"
#include "latcrypt/gpv.hpp"

namespace latcrypt::cli {
namespace {

// Enough to keep every core busy, in a few megabytes.
constexpr std::size_t kMostPrepared = 256;

constexpr const char* kExamples = R"(
latcrypt setup gpv -o me
echo 'I agree.' > terms.txt
latcrypt sign -k me.key -o terms.sig terms.txt
latcrypt sign -k me.key --output-dir signatures terms.txt me.pub
)";

void run(Session& session) {
  Batch batch(session, {.append = ".sig"});
  const SecretKey key = session.secret_key();
  const gpv::SignOptions options{.armor = session.args().has(kArmor)};

  std::size_t unprepared = batch.size();
  const auto prepare = [&] {
    const std::size_t count = std::min(unprepared, kMostPrepared);
    unprepared -= count;
    return gpv::prepare(session.context(), key, count);
  };
  std::vector<gpv::Prepared> ready = prepare();
  batch.run(Content::encoded, [&](Source& in, Sink& out) {
    if (ready.empty()) ready = prepare();
    gpv::Prepared next = std::move(ready.back());
    ready.pop_back();
    gpv::sign(session.context(), std::move(next), in, out, options);
  });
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
