#pragma once

#include <string>

#include "files/output.hpp"
#include "latcrypt/keys.hpp"
#include "session.hpp"

namespace latcrypt::cli {

/// These return a passphrase for a key that is to be written, from --new-passphrase-file or typed twice. They
/// refuse an empty one.
SecretBytes read_new_passphrase(Session& session);
SecretBytes prompt_new_passphrase(const std::string& prompt);

/// A new secret key's file, as -a, --force and the passphrase flags describe it. Whatever stands in its way
/// is refused on construction, before the work of making the key.
class KeyOutput {
 public:
  /// With `replaces`, no --force is needed.
  KeyOutput(Session& session, const std::string& path, bool replaces = false);

  /// Prompts for a passphrase, if one was asked for. Otherwise write() does.
  void ask();
  /// Uses this passphrase, unless the flags give another.
  void keep_passphrase(const std::optional<SecretBytes>& passphrase);
  void write(const SecretKey& key);
  void commit() { out_.commit(); }
  [[nodiscard]] bool is_protected() const { return options_.passphrase.has_value(); }

 private:
  Output out_;
  bool prompts_;
  SecretSaveOptions options_;
};

}  // namespace latcrypt::cli
