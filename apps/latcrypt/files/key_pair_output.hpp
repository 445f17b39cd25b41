#pragma once

#include <optional>
#include <string>

#include "files/key_output.hpp"
#include "latcrypt/ledger.hpp"

namespace latcrypt::cli {

/// The files that setup writes: NAME.pub, NAME.key, and perhaps a ledger.
class KeyPairOutput {
 public:
  KeyPairOutput(Session& session, const std::string& name);

  void ask() { secret_out_.ask(); }
  void write(const KeyPair& keys);
  /// Also moves the ledger to NAME.ledger, or to the file of --ledger.
  void commit(std::optional<Ledger> ledger);

  [[nodiscard]] bool is_protected() const { return secret_out_.is_protected(); }
  /// Names the files that commit() wrote, and what each is for.
  [[nodiscard]] std::string summary() const;

 private:
  void place_ledger(std::optional<Ledger>& ledger) const;

  const Arguments& args_;
  std::string public_path_;
  std::string secret_path_;
  std::string ledger_path_;
  KeyOutput secret_out_;
  Output public_out_;
  bool wrote_ledger_ = false;
};

}  // namespace latcrypt::cli
