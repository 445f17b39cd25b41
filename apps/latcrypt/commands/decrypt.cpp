#include <algorithm>

#include "files/batch.hpp"
#include "files/trees.hpp"
#include "latcrypt/keyring.hpp"
#include "options/archive_flags.hpp"
#include "options/keyring.hpp"
#include "options/signer_flags.hpp"
#include "scheme.hpp"

namespace latcrypt::cli {
namespace {

constexpr Flag kMaxMb{"--max-mb", "N", "Refuse a file that opens to more than so many MiB"};
constexpr Flag kCheckedOnly{"--checked-only", "",
                            "Refuse, before the key is used, a file that cannot be checked by\n"
                            "encrypting it again, such as a re-encrypted one. Use it for\n"
                            "files from others. It overrides --trust-proxy"};

/// This sink passes on a given number of MiB, and refuses more.
class BoundedSink final : public Sink {
 public:
  BoundedSink(Sink& out, std::uint64_t megabytes) : out_(out), megabytes_(megabytes) {}

  void write(ByteView bytes) override {
    written_ += bytes.size();
    if (written_ > megabytes_ << 20U)
      refuse("opens to more than the " + std::to_string(megabytes_) + " MiB that --max-mb allows");
    out_.write(bytes);
  }

 private:
  Sink& out_;
  std::uint64_t megabytes_;
  std::uint64_t written_ = 0;
};

// Looking up a scheme's part refuses the flags of the others, so the scheme with the most flags is asked.
DecryptSettings settings_for(const Session& session, const Keyring& keyring) {
  const auto flags_of = [](const SecretKey& key) { return scheme_named(key.scheme()).decrypt.flags.size(); };
  const std::string scheme = std::ranges::max(keyring.keys(), {}, flags_of).scheme();
  return part_of(scheme, &Scheme::decrypt, session)(session.args())
      .checked_only(session.args().has(kCheckedOnly));
}

void run(Session& session) {
  constexpr std::uint64_t kMostMegabytes = std::uint64_t{1} << 40U;
  const std::uint64_t megabytes = session.args().number(kMaxMb, 1, kMostMegabytes).value_or(kMostMegabytes);
  Batch batch(session, {.remove = kCiphertextSuffix, .takes_standard_input = true});
  const Keyring keyring(session, Keyring::Use::decrypt);
  const std::vector<PublicKey> signers = public_keys(session, kFromSigner);
  const DecryptSettings settings = with_trusted(signers, settings_for(session, keyring));
  const archive::OpenSettings opening = open_settings(session.args(), signers);
  const tree::Filter filter = tree_filter(session.args()).max_bytes(megabytes << 20U);
  const Transform transform = [&](Source& in, Sink& out) {
    BoundedSink bounded(out, megabytes);
    if (session.args().has(kOnly))
      return tree::write_tar(session.context(), keyring.keys(), opening, filter, in, bounded);
    if (wants_archive(session.args()))
      return archive::open(session.context(), keyring.keys(), opening, in, bounded);
    decrypt(session.context(), keyring.keys(), settings, in, bounded);
  };
  restore_trees(session, batch, keyring.keys(), opening, filter, transform);
  batch.run(Content::plain, transform);
}

}  // namespace

Command decrypt_command() {
  return with_schemes(
      &Scheme::decrypt,
      {.name = "decrypt",
       .summary = "Open ciphertexts with a secret key",
       .details =
           "A file is written whole or not at all. A pipe gets each part once it is authenticated, so\n"
           "check the exit code before you rely on having it all. Of several keys, the first that a file is\n"
           "for opens it.\n",
       .operands = kInputFiles,
       .flags = {kKeys, kOutput,
                 kOutputDir.with_help("Write each input NAME.lc to DIR/NAME, and a sealed folder's\n"
                                      "paths below DIR. Without it, a folder comes out as a tar stream"),
                 kFromSigner, kSkipDenied, kWhere, kOnly, kPartial, kReplaceFiles, kMaxMb, kCheckedOnly,
                 kPassphraseFile},
       .run = run});
}

}  // namespace latcrypt::cli
