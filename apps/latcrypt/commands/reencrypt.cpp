#include "files/batch.hpp"
#include "latcrypt/pre.hpp"

namespace latcrypt::cli {
namespace {

constexpr const char* kDetails = R"(With --output-dir or --in-place, a folder stands for the files in it.
Exits 3 if a file is not the delegator's, and 2 if it has reached the hop limit.
Take only files that the delegator encrypted herself: a crafted one gives the
recipient her secret key, even if she has read and signed it. She encrypts a file
from someone else afresh, with 'reseal --checked-only'.
)";

constexpr const char* kExamples = R"(
latcrypt setup pre-bv -o ana
latcrypt setup pre-bv -o bo
echo 'The keys are under the mat.' | latcrypt encrypt -p ana.pub -o memo.lc
latcrypt keygen -k ana.key --to bo.pub -o ana-bo.rekey
latcrypt reencrypt -k ana-bo.rekey -o memo.bo.lc memo.lc
latcrypt decrypt -k bo.key memo.bo.lc

# Many files as one batch: into a folder, or each in its place.
latcrypt reencrypt -k ana-bo.rekey --output-dir for-bo memo.lc
latcrypt reencrypt -k ana-bo.rekey --in-place memo.lc
)";

void run(Session& session) {
  Batch batch(session, {.opens_folders = true});
  pre::Reencryptor queue(session.context(), session.secret_key(), {.armor = session.args().has(kArmor)});
  batch.run(Content::encoded, {.width = queue.batch_size(),
                               .begin = [&](Source& in) { queue.push(in); },
                               .finish = [&](Sink& out) { queue.pop(out); }});
}

}  // namespace

Command reencrypt_command() {
  return {.name = "reencrypt",
          .summary = "Turn one party's ciphertexts into another's, without reading them",
          .details = kDetails,
          .operands = kInputFiles,
          .flags = {kKey.with_help("The re-encryption key, from 'latcrypt keygen --to'"), kOutput,
                    kOutputDir.with_help("Write each input under its own name in DIR"), kInPlace, kArmor,
                    kPassphraseFile},
          .examples = kExamples,
          .run = run};
}

}  // namespace latcrypt::cli
