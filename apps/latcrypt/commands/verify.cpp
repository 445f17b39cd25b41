#include <algorithm>
#include <filesystem>

#include "files/paths.hpp"
#include "latcrypt/gpv.hpp"
#include "options/signer_flags.hpp"
#include "session.hpp"
#include "terminal/advice.hpp"
#include "terminal/console.hpp"

namespace latcrypt::cli {
namespace {

constexpr Flag kSigners{kPublicKey.names, kPublicKey.value,
                        "The signer's public key. Repeats, and any may sign", true};
constexpr Flag kSignature{"-s,--signature", "FILE",
                          "The signature, or a folder with NAME.sig for each file\n"
                          "(default: NAME.sig beside each file)"};

constexpr const char* kDetails =
    R"(Exits 0 if it is good, 3 if it names another key, and 4 if it or the file was changed. Of several
files it checks every one, and exits with the highest code.
)";

constexpr const char* kExamples = R"(
latcrypt setup gpv -o me
echo 'I agree.' > terms.txt
latcrypt sign -k me.key -o terms.sig terms.txt
latcrypt verify -p me.pub -s terms.sig terms.txt
echo 'I refuse.' | latcrypt verify -p me.pub -s terms.sig    # exits 4

# Many files, of which either key may have signed each.
latcrypt setup gpv -o you
latcrypt sign -k you.key --output-dir signatures terms.txt you.pub
latcrypt verify -p me.pub -p you.pub -s signatures terms.txt you.pub
)";

std::string signature_path(const Arguments& args, const std::string& file) {
  if (!args.has(kSignature)) return file + ".sig";
  return std::filesystem::path(args.value(kSignature)) /
         std::filesystem::path(file).filename().concat(".sig");
}

void verify_file(Session& session, const std::vector<PublicKey>& keys, const std::string& path) {
  FileSource message = session.open_briefly(path);
  FileSource signature = session.open_briefly(signature_path(session.args(), path));
  const PublicKey& signer = keys[gpv::verify(session.context(), keys, message, signature)];
  console::status(message.name() + ": good signature by the key " + signer.fingerprint());
}

void verify_each(Session& session, const std::vector<PublicKey>& keys) {
  const Arguments& args = session.args();
  const std::vector<std::string>& files = args.operands();
  if (files.empty() || std::ranges::count(files, kStandardStream) != 0)
    args.misused("verify needs -s with a signature's file for standard input");
  if (files.size() == 1 && !args.has(kSignature) && !is_regular_file(signature_path(args, files[0])))
    args.misused("verify needs -s, as there is no " + signature_path(args, files[0]));
  for (const std::string& file : files) {
    try {
      verify_file(session, keys, file);
    } catch (const Error& error) {
      // A wrong key or back end would fail for every file.
      if (error.cause() == Cause::unavailable ||
          std::ranges::count(args.values(kSigners), error.subject()) != 0)
        throw;
      session.report(error.cause(), with_advice(error));
    }
  }
}

void run(Session& session) {
  const Arguments& args = session.args();
  const std::vector<PublicKey> keys =
      args.has(kSigners) ? public_keys(session, kSigners) : std::vector{session.public_key()};
  if (!args.has(kSignature) || is_folder(args.value(kSignature))) return verify_each(session, keys);
  if (args.operands().size() > 1) args.misused("for several files, -s must name a folder of signatures");
  FileSource& signature = session.open(kSignature);
  const PublicKey& signer = keys[gpv::verify(session.context(), keys, session.open_operand(), signature)];
  console::status("good signature by the key " + signer.fingerprint());
}

}  // namespace

Command verify_command() {
  return {.name = "verify",
          .summary = "Check detached signatures of files, or of standard input",
          .details = kDetails,
          .operands = {"[FILE...]", Operands::kMany},
          .flags = {kSigners, kSignature},
          .examples = kExamples,
          .run = run};
}

}  // namespace latcrypt::cli
