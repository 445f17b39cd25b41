#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>

#include "authority/ledger_file.hpp"
#include "authority/ledger_text.hpp"

namespace latcrypt::authority {

/// The inside of a Ledger. All but lock() need the lock.
class Book {
 public:
  /// With an empty path it starts a ledger in memory. Otherwise the first lock() reads the file.
  Book(SecretKey master, std::string path);

  /// Calls nest. The outermost one locks the file, and reads it again if it has changed.
  void lock();
  void unlock();

  [[nodiscard]] const History& history() const { return text_.history; }
  [[nodiscard]] bool is_torn() const { return text_.is_torn; }
  /// Errors about the ledger start with this. It is empty for one in memory.
  [[nodiscard]] std::string name() const;

  /// Returns the serial for the next key.
  [[nodiscard]] std::uint64_t free_serial() const { return history().next_serial + (is_torn() ? 1 : 0); }
  /// Throws if the master key is retired, or the ledger has moved.
  void expect_current() const;
  void expect_unmoved() const;
  /// The event is on the disk when this returns. After a failure nothing has changed.
  void append(const std::string& event);
  void move_to(const std::string& path, bool overwrite);

  SecretKey master;
  /// These come from public keys, and may not be in the history yet.
  std::set<Serial> adopted;
  std::uint32_t adopted_revision = 0;
  /// This is the public key that was adopted last.
  std::optional<PublicKey> published;

 private:
  void refresh();
  void write_line(const std::string& event);
  [[nodiscard]] bool continues_at(const std::string& path, bool& overwrite) const;

  std::string path_;
  LedgerText text_;
  LedgerFile::Stamp stamp_{};
  std::unique_ptr<LedgerFile> file_;
  std::recursive_mutex mutex_;
  unsigned depth_ = 0;
};

}  // namespace latcrypt::authority
