#include "files/batch.hpp"
#include "latcrypt/ipfe.hpp"

namespace latcrypt::cli {
namespace {

constexpr Flag kScores{"--scores", "", "Print decision values, between commas, in place of labels"};

constexpr const char* kExamples = R"(
printf '+1 1:2 2:3\n+1 1:3 2:1\n-1 1:-2 3:1\n-1 2:-3 3:2\n' > train
svm-train -q -t 0 train toy.model
latcrypt setup ipfe --model toy.model --max-x 10 -o toy
latcrypt keygen -k toy.key --model toy.model -o toy-svm.key
latcrypt encrypt -p toy.pub -o rows.lc train
latcrypt classify -k toy-svm.key rows.lc
latcrypt classify -k toy-svm.key --scores rows.lc
)";

void run(Session& session) {
  session.insist_on_warnings();
  Batch batch(session, {.remove = kCiphertextSuffix, .append = ".labels"});
  const SecretKey key = session.secret_key();
  const ipfe::ClassifyOptions options{.scores = session.args().has(kScores)};
  batch.run(Content::plain,
            [&](Source& in, Sink& out) { ipfe::classify(session.context(), key, in, out, options); });
}

}  // namespace

Command classify_command() {
  return {.name = "classify",
          .summary = "Print a model's prediction for each encrypted row",
          .details = "Prints one label a line, as svm-predict writes them.\n",
          .operands = kInputFiles,
          .flags = {kKey.with_help("A key from 'latcrypt keygen --model'"), kScores, kOutput,
                    kOutputDir.with_help("Write the result for each input NAME.lc to DIR/NAME.labels"),
                    kPassphraseFile},
          .examples = kExamples,
          .run = run};
}

}  // namespace latcrypt::cli
