#pragma once

#include <list>
#include <optional>
#include <string>
#include <string_view>

#include "latcrypt/context.hpp"
#include "latcrypt/error.hpp"
#include "latcrypt/file.hpp"
#include "latcrypt/keys.hpp"
#include "options/arguments.hpp"
#include "options/flags.hpp"

namespace latcrypt::cli {

/// The path that stands for standard input or output.
inline constexpr std::string_view kStandardStream = "-";

/// One run of a verb: its arguments, its back end, and the files that it has read.
class Session {
 public:
  explicit Session(Arguments arguments);

  [[nodiscard]] const Arguments& args() const { return args_; }
  [[nodiscard]] Context& context() { return context_; }
  /// Returns what --backend, --device and --threads say, for a verb that makes contexts of its own.
  [[nodiscard]] ContextOptions context_options() const;

  /// Opens the file that a flag names. No Output will replace it.
  FileSource& open(const Flag& flag);
  /// Opens one of the files of a flag that repeats.
  FileSource& open(const Flag& flag, const std::string& path);
  FileSource& open(const std::string& path);
  /// Opens the only operand, or standard input.
  FileSource& open_operand();
  /// Opens one input of many, which the session does not keep.
  FileSource open_briefly(const std::string& path);
  [[nodiscard]] const std::list<FileSource>& inputs() const { return inputs_; }

  PublicKey public_key(const Flag& flag = kPublicKey) { return PublicKey::load(open(flag)); }
  /// A protected key is opened by --passphrase-file, or by a prompt.
  SecretKey secret_key(const Flag& flag = kKey) { return secret_key(open(flag)); }
  SecretKey secret_key(FileSource& in);
  /// Returns the passphrase that was last tried on a key.
  [[nodiscard]] const std::optional<SecretBytes>& last_passphrase() const { return last_passphrase_; }
  [[nodiscard]] bool opened_protected_key() const { return opened_protected_key_; }

  /// A verb calls this if its warnings say that its result may be wrong. Then -q does not hide them.
  void insist_on_warnings() const;
  /// Prints an error after which the verb continues.
  void report(Cause cause, const std::string& message);
  /// Returns the highest exit code of the errors reported, or 0.
  [[nodiscard]] int exit_code() const { return exit_code_; }

 private:
  FileSource open_standard_input();

  Arguments args_;
  Context context_;
  std::list<FileSource> inputs_;
  std::optional<SecretBytes> last_passphrase_;
  /// --passphrase-file may name a pipe, so it is read only once.
  std::optional<SecretBytes> passphrase_;
  bool standard_input_taken_ = false;
  bool opened_protected_key_ = false;
  int exit_code_ = 0;
};

}  // namespace latcrypt::cli
