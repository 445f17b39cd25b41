#include "latcrypt/reseal.hpp"

#include <atomic>

#include "files/batch.hpp"
#include "latcrypt/kpabe.hpp"
#include "options/attribute_flags.hpp"
#include "options/keyring.hpp"
#include "options/ledger_flags.hpp"
#include "options/signer_flags.hpp"
#include "terminal/console.hpp"

namespace latcrypt::cli {
namespace {

constexpr Flag kDrop{"--drop", "NAME", "Let files lose this attribute, which the new schema lacks. Repeats",
                     true};
constexpr Flag kRecipient{"--id", "IDENTITY", "Who may open it, in place of those that it names. Repeats",
                          true};
constexpr Flag kCheckedOnly{"--checked-only", "",
                            "Refuse, before the key is used, a file that cannot be checked by\n"
                            "encrypting it again. Use it for files from others"};

constexpr Flag kDropSignature{"--drop-signature", "", "Leave every file unsigned"};

constexpr const char* kDetails =
    R"(Each file keeps its readers, its armor and its compression, and no plaintext reaches the disk.
With --in-place or --output-dir, a folder stands for the ciphertexts below it. A file that
is already current counts as done, so an interrupted run is simply repeated.
)";

constexpr const char* kExamples = R"(
latcrypt setup kpabe --attributes hr,legal -o old
mkdir store
echo 'Sign by Friday.' | latcrypt encrypt -p old.pub -A legal -o store/memo.lc

# Move every file to a new authority.
latcrypt setup kpabe --attributes hr,legal,urgent -o new
latcrypt reseal -k old.key -p new.pub --in-place store

# Change one attribute of a file.
latcrypt reseal -k new.key -p new.pub -A urgent -o urgent.lc store/memo.lc
)";

ResealSettings read_settings(Session& session, const PublicKey& to) {
  const Arguments& args = session.args();
  ResealSettings settings;
  settings.attributes(args.values(kAttribute)).drop(args.values(kDrop)).identities(args.values(kRecipient));
  settings.checked_only(args.has(kCheckedOnly)).armor(args.has(kArmor)).copy_current(!args.has(kInPlace));
  if (args.has(kPolicy) || args.has(kPolicyFile)) settings.policy(read_policy(session, to.schema()));
  args.at_most_one({kSignWith, kDropSignature});
  if (args.has(kFromSigner) && !args.has(kSignWith) && !args.has(kDropSignature))
    args.misused(
        "--from goes with --sign or --drop-signature; a signature that stays is checked by its readers");
  settings.drop_signature(args.has(kDropSignature));
  std::vector<PublicKey> trusted = public_keys(session, kFromSigner);
  if (args.has(kSignWith)) {
    const SecretKey signer = session.secret_key(kSignWith);
    settings.sign(signer);
    // A run that is repeated meets the files that it has already signed.
    if (!trusted.empty()) trusted.push_back(signer.public_key());
  }
  return with_trusted(trusted, settings);
}

void run(Session& session) {
  const PublicKey to = session.public_key();
  session.args().restrict_to(to.scheme(), kPublicKey);
  const ResealSettings settings = read_settings(session, to);
  Batch batch(session, {.goes_down = true});
  const Keyring keyring(session, Keyring::Use::reseal);
  check_revocations(session, keyring.keys(), to);
  const bool in_place = session.args().has(kInPlace);
  std::atomic<std::size_t> current{0};
  batch.run_in_parallel(Content::encoded, [&](Context& context) -> Worker {
    return [&, resealer = std::make_shared<Resealer>(context, keyring.keys(), to, settings)](Source& in,
                                                                                             Sink& out) {
      if (resealer->reseal(in, out)) return true;
      console::detail(in.name() + " is current");
      ++current;
      return !in_place;
    };
  });
  if (batch.size() == 0) console::warning("there is no ciphertext to reseal");
  console::status(std::to_string(current) + " of " + std::to_string(batch.size()) +
                  " files were current already");
}

std::vector<SchemeFlags> flags_of_schemes() {
  static const std::vector<std::string> key_policy = kpabe::schemes();
  std::vector<SchemeFlags> all{
      {"cpabe", {kPolicy.with_help("The policy, in place of the file's"), kPolicyFile}},
      {"ibe", {kRecipient}},
      {"pre-bv", {}},
      {"pre-gsw", {}}};
  for (const std::string& scheme : key_policy) {
    all.push_back(
        {scheme,
         {kAttribute.with_help("Change this attribute; a bare NAME is a true bool. Repeats"), kDrop}});
  }
  return all;
}

}  // namespace

Command reseal_command() {
  return {.name = "reseal",
          .summary = "Encrypt files afresh, after a revocation or for a new authority",
          .details = kDetails,
          .operands = kInputFiles,
          .flags = {kKeys.with_help("The master key, a key that opens the files, or a folder. Repeats"),
                    kPublicKey.with_help("The public key to encrypt to"), kOutput,
                    kOutputDir.with_help("Write each input under its own name in DIR"), kInPlace, kArmor,
                    kSkipDenied, kCheckedOnly,
                    kSignWith.with_help("Sign every file with this gpv key, in place of any signature"),
                    kDropSignature, kFromSigner, kPassphraseFile},
          .scheme_flags = flags_of_schemes(),
          .examples = kExamples,
          .run = run};
}

}  // namespace latcrypt::cli
