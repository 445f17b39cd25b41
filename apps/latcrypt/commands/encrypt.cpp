#include "files/batch.hpp"
#include "scheme.hpp"

namespace latcrypt::cli {
namespace {

constexpr Flag kCompress{"--compress", "", "Compress first. The length then tells about the content"};

void run(Session& session) {
  Batch batch(session, {.append = kCiphertextSuffix});
  const PublicKey key = session.public_key();
  const EncryptOptions options{.armor = session.args().has(kArmor),
                               .compress = session.args().has(kCompress)};
  batch.run(Content::encoded, part_of(key.scheme(), &Scheme::encrypt, session)(session, key, options));
}

}  // namespace

Command encrypt_command() {
  return with_schemes(&Scheme::encrypt,
                      {.name = "encrypt",
                       .summary = "Encrypt files, or standard input, under a public key",
                       .operands = kInputFiles,
                       .flags = {kPublicKey, kOutput, kOutputDir.with_help("Write each input to DIR/NAME.lc"),
                                 kArmor, kCompress},
                       .run = run});
}

}  // namespace latcrypt::cli
