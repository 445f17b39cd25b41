#include <algorithm>

#include "files/batch.hpp"
#include "files/paths.hpp"
#include "files/trees.hpp"
#include "latcrypt/archive.hpp"
#include "options/attribute_flags.hpp"
#include "options/signer_flags.hpp"
#include "scheme.hpp"
#include "terminal/console.hpp"

namespace latcrypt::cli {
namespace {

constexpr Flag kRecords{"--records", "FILE",
                        "Seal this CSV or JSON Lines as one file, each row under the\n"
                        "attributes in its columns (key-policy schemes)"};
constexpr Flag kRestrict{"--restrict", "NAME=COLUMNS",
                         "With --records: show these columns, a,b,..., only to keys that\n"
                         "were granted the restricted attribute NAME. Repeats",
                         true};
constexpr Flag kQuotedLines{"--quoted-lines", "",
                            "Accept a table's quoted cell whose lines each read as a row"};
constexpr Flag kManyEnvelopes =
    kForce.with_help("Seal a table or folder even if its envelopes take over 256 MB");

constexpr const char* kExamples = R"(
# Seal a table once. Each key opens the header and its own rows.
latcrypt setup kpabe --attributes hr,legal -o registry
printf 'memo,hr,legal\nlease,false,true\nparty,true,false\n' > memos.csv
latcrypt encrypt -p registry.pub --records memos.csv -o memos.lc

# Sign it too, so that its readers can tell who wrote it.
latcrypt setup gpv -o clerk
latcrypt encrypt -p registry.pub --records memos.csv --sign clerk.key -o signed.lc

# Seal a folder once. Each key opens its own files.
mkdir -p papers/staff && echo 'Rent is due.' > papers/lease && echo 'ana' > papers/staff/names
printf 'path,hr,legal\n.,no,yes\nstaff,yes,no\n' > labels.csv
latcrypt encrypt -p registry.pub --tree papers --labels labels.csv -o papers.lc
)";

archive::SealSettings seal_settings(Session& session) {
  const Arguments& args = session.args();
  archive::SealSettings settings;
  if (args.has(kManyEnvelopes)) settings.max_envelope_bytes(UINT64_MAX);
  settings.attributes(args.values(kAttribute)).quoted_lines(args.has(kQuotedLines));
  return with_signer(session, settings.armor(args.has(kArmor)).compress(args.has(kCompress)));
}

void seal_table(Session& session) {
  const Arguments& args = session.args();
  if (!args.operands().empty()) args.misused("--records names the only input");
  args.at_most_one({kRecords, kOutputDir});
  archive::SealSettings settings = seal_settings(session);
  for (const std::string& restriction : args.values(kRestrict)) {
    const std::size_t equals = restriction.find('=');
    if (equals == std::string::npos)
      args.misused("--restrict takes NAME=COLUMNS, such as geo=latitude,longitude");
    settings.restrict_columns(restriction.substr(0, equals),
                              split_column_names(restriction.substr(equals + 1)));
  }

  const PublicKey key = session.public_key();
  args.restrict_to(key.scheme());
  session.insist_on_warnings();
  FileSource& table = session.open(kRecords);
  Output out(session, Content::encoded);
  const std::uint64_t rows = archive::seal_table(session.context(), key, settings, table, out);
  out.commit();
  console::status("rows sealed: " + std::to_string(rows));
}

void run(Session& session) {
  const Arguments& args = session.args();
  args.at_most_one({kRecords, kTree});
  const auto expect_with = [&](std::initializer_list<Flag> flags, bool given, const std::string& needed) {
    for (const Flag& flag : flags) {
      if (args.has(flag) && !given) args.misused(flag.name() + " goes with " + needed);
    }
  };
  expect_with({kRestrict}, args.has(kRecords), "--records");
  expect_with({kLabels, kAllowUnmatched}, args.has(kTree), "--tree");
  expect_with({kQuotedLines, kManyEnvelopes}, args.has(kRecords) || args.has(kTree), "--records or --tree");
  expect_with({kPassphraseFile}, args.has(kSignWith), "--sign");
  if (args.has(kRecords)) return seal_table(session);
  if (args.has(kTree)) return seal_tree(session, seal_settings(session));
  if (args.operands().size() == 1 && is_folder(args.operands().front()))
    throw file_error(Cause::system, args.operands().front(),
                     "Is a directory; --tree seals a folder as one file");
  Batch batch(session, {.append = kCiphertextSuffix});
  const PublicKey key = session.public_key();
  const EncryptSettings settings =
      with_signer(session, EncryptSettings().armor(args.has(kArmor)).compress(args.has(kCompress)));
  const Encryptor encrypt = part_of(key.scheme(), &Scheme::encrypt, session)(session, key, settings);
  // One file's hashing cannot be split, so files go side by side. Each worker expands the key for itself,
  // which takes memory, and is repaid only by several files.
  constexpr std::size_t kFilesPerWorker = 4;
  constexpr std::size_t kMostWorkers = 16;
  const auto make_worker = [&](Context& context) -> Worker {
    return [&](Source& in, Sink& out) {
      encrypt(context, in, out);
      return true;
    };
  };
  batch.run_in_parallel(Content::encoded, make_worker,
                        std::min(batch.size() / kFilesPerWorker, kMostWorkers));
}

}  // namespace

Command encrypt_command() {
  return with_schemes(&Scheme::encrypt,
                      {.name = "encrypt",
                       .summary = "Encrypt files, or standard input, under a public key",
                       .operands = kInputFiles,
                       .flags = {kPublicKey, kOutput, kOutputDir.with_help("Write each input to DIR/NAME.lc"),
                                 kArmor, kCompress, kSignWith, kPassphraseFile, kRecords, kRestrict, kTree,
                                 kLabels, kAllowUnmatched, kQuotedLines, kManyEnvelopes},
                       .examples = kExamples,
                       .run = run});
}

}  // namespace latcrypt::cli
