#pragma once

#include <cstdint>
#include <string>

#include "authority/chain.hpp"
#include "authority/history.hpp"
#include "latcrypt/stream.hpp"

namespace latcrypt::authority {

/// A ledger whose every line has been checked.
struct LedgerText {
  /// Makes one with no line.
  explicit LedgerText(const SecretKey& master) : chain(master) {}
  /// Throws with Reason::edited_ledger or Reason::foreign_ledger.
  static LedgerText read(const SecretKey& master, Source& in);

  Chain chain;
  History history;
  /// The lines as they were written, without what an editor may have put between them.
  std::string lines;

  /// The source's sound part has this many bytes. They may end without a newline.
  std::uint64_t sound_bytes = 0;
  bool lacks_newline = false;
  /// The start of a line follows the sound part, as after a power failure.
  bool is_torn = false;
};

}  // namespace latcrypt::authority
