#include <filesystem>

#include "files/output.hpp"
#include "files/paths.hpp"
#include "files/trees.hpp"
#include "files/walk.hpp"
#include "latcrypt/keyring.hpp"
#include "latcrypt/printable.hpp"
#include "latcrypt/reason.hpp"
#include "options/archive_flags.hpp"
#include "options/keyring.hpp"
#include "options/signer_flags.hpp"
#include "terminal/advice.hpp"
#include "terminal/console.hpp"
#include "terminal/text.hpp"

namespace latcrypt::cli {
namespace {

constexpr const char* kDetails =
    R"(Of a sealed folder, it prints the files, links and empty folders within it.

A folder stands for the ciphertexts below it. Only their headers are read, so a file
that is listed may still be damaged further on. --from reads each to its end, and of a
sealed folder that is named, it checks the listing.
)";

constexpr const char* kExamples = R"(
latcrypt setup kpabe --attributes hr,legal -o org
latcrypt keygen -k org.key --policy legal -o ana.key
mkdir store
echo 'Sign by Friday.' | latcrypt encrypt -p org.pub -A legal -o store/memo.lc
echo 'Salaries' | latcrypt encrypt -p org.pub -A hr -o store/pay.lc
latcrypt list -k ana.key store
latcrypt list -k ana.key --json store

mkdir docs && echo 'Settle.' > docs/case.txt
latcrypt encrypt -p org.pub --tree docs -A legal -o docs.lc
latcrypt list -k ana.key docs.lc
)";

struct DiscardingSink final : Sink {
  void write(ByteView /*bytes*/) override {}
};

/// Prints entries as they come: a path a line, or the objects of one JSON array.
class Lister {
 public:
  explicit Lister(Session& session) : session_(session), keyring_(session, Keyring::Use::decrypt) {}

  void add_folder(const std::string& folder) {
    const Walk walk = walk_ciphertexts(folder);
    for (const std::string& note : walk.passed_over) console::detail(note);
    for (const Error& failure : walk.failures) session_.report(failure.cause(), failure.what());
    for (const std::string& below : walk.ciphertexts) add_file(std::filesystem::path(folder) / below, false);
  }

  /// A sealed folder stands for its contents only if it was named. Otherwise it is one more ciphertext.
  void add_file(const std::string& path, bool was_named = true) {
    try {
      FileSource file = session_.open_briefly(path);
      SniffedSource in(file);
      if (was_named && in.is_tree()) return add_tree(in);
      if (session_.args().has(kOnly) || wants_archive(session_.args()))
        session_.args().misused("--only, --where and --partial list a part of a sealed folder");
      add_ciphertext(path, in);
    } catch (const Error& error) {
      // An error about the keys or the output would recur with every file.
      if (path == kStandardStream || error.subject() != printable(path)) throw;
      session_.report(error.cause(), with_advice(error));
    }
  }

  void finish() const {
    if (as_json_) print(count_ == 0 ? "[]\n" : "\n]\n");
    if (count_ == 0 && session_.exit_code() == 0) console::status("the keys open none of these files");
  }

 private:
  void add_tree(Source& in) {
    tree::list(session_.context(), keyring_.keys(), opening_, tree_filter(session_.args()), in,
               [&](const tree::Entry& entry) {
                 const bool is_folder = entry.type() == tree::Entry::Type::folder;
                 print_entry(as_json_ ? entry.json() : printable(entry.path()) + (is_folder ? "/" : ""));
               });
  }

  void add_ciphertext(const std::string& path, SniffedSource& in) {
    const bool is_read_once = path == kStandardStream || !is_regular_file(path);
    if (as_json_ && is_read_once)
      throw file_error(Cause::request, path, "is a stream, and --json describes only files");
    try {
      if (is_read_once && !signers_.empty()) {
        check_signature(in, in.is_sealed());
        return print_entry(printable(path));
      }
      const std::span<const SecretKey> keys = keyring_.keys();
      const SecretKey& key = keys[in.is_sealed() ? archive::find_key(keys, in) : find_key(keys, in)];
      if (!signers_.empty()) {
        FileSource again(path);
        check_signature(again, in.is_sealed());
      }
      print_entry(as_json_ ? listing(key, path) : printable(path));
    } catch (const Error& error) {
      const bool is_for_others = error.cause() == Cause::denied || error.cause() == Cause::authority ||
                                 error.reason() == Reason::other_scheme;
      if (!is_for_others) throw;
      console::detail(error.what());
    }
  }

  // A sealed table or folder is listed if the keys open any part of it, so a cut need not be whole.
  void check_signature(Source& in, bool is_sealed) {
    DiscardingSink nowhere;
    if (is_sealed)
      return archive::open(session_.context(), keyring_.keys(),
                           archive::OpenSettings(opening_).allow_partial(), in, nowhere);
    decrypt(session_.context(), keyring_.keys(), decrypting_, in, nowhere);
  }

  void print_entry(const std::string& text) {
    if (as_json_) {
      std::string object = indented(text);
      if (object.ends_with('\n')) object.pop_back();
      print((count_ == 0 ? "[\n" : ",\n") + object);
    } else {
      print(text + "\n");
    }
    ++count_;
  }

  Session& session_;
  Keyring keyring_;
  std::vector<PublicKey> signers_ = public_keys(session_, kFromSigner);
  DecryptSettings decrypting_ = with_trusted(signers_, DecryptSettings());
  archive::OpenSettings opening_ = open_settings(session_.args(), signers_);
  bool as_json_ = session_.args().has(kJson);
  std::size_t count_ = 0;
};

void run(Session& session) {
  const std::vector<std::string>& paths = session.args().operands();
  Lister lister(session);
  if (paths.empty()) lister.add_file(std::string(kStandardStream));
  for (const std::string& path : paths) {
    if (is_folder(path)) {
      lister.add_folder(path);
    } else {
      lister.add_file(path);
    }
  }
  lister.finish();
}

}  // namespace

Command list_command() {
  return {.name = "list",
          .summary = "Print the paths of the files that a key opens",
          .details = kDetails,
          .operands = {"[FILE...]", Operands::kMany},
          .flags = {kKeys, kJson.with_help("Print an array with each file's size, mode, time and readers"),
                    kFromSigner, kOnly, kWhere, kPartial, kPassphraseFile},
          .examples = kExamples,
          .run = run};
}

}  // namespace latcrypt::cli
