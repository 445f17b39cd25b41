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

  /// Says whether NAME.key is the very key that --extend names, which only kpabe-compact allows.
  [[nodiscard]] bool is_in_place() const { return is_in_place_; }
  [[nodiscard]] KeyOutput& secret() { return secret_out_; }
  /// Moves the ledger to NAME.ledger, or to the file of --ledger.
  void place(Ledger& ledger) const;

  void write(const KeyPair& keys);
  /// Also places the ledger, if there is one.
  void commit(std::optional<Ledger> ledger);

  /// Names the files that commit() wrote, and what each is for.
  [[nodiscard]] std::string summary() const;

 private:
  const Arguments& args_;
  std::string public_path_;
  std::string secret_path_;
  std::string ledger_path_;
  bool is_in_place_;
  bool replaces_;
  KeyOutput secret_out_;
  Output public_out_;
  bool wrote_ledger_ = false;
};

}  // namespace latcrypt::cli
