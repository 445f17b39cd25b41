#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "file/descriptor.hpp"
#include "latcrypt/stream.hpp"

namespace latcrypt::authority {

/// A ledger's file, which is locked for as long as this lasts.
class LedgerFile final : public Source {
 public:
  /// Waits for the lock. A file that cannot be written can still be read.
  explicit LedgerFile(const std::string& path);

  std::size_t read(ByteSpan buffer) override { return file_.read(buffer); }
  [[nodiscard]] std::string name() const override { return file_.name(); }

  /// The stamp changes with the file's content.
  using Stamp = std::array<std::uint64_t, 5>;
  [[nodiscard]] Stamp stamp() const;

  /// Puts `text` in place of all that follows `offset`, and waits for the disk. After a failure the file ends
  /// at `offset`.
  void write_at(std::uint64_t offset, std::string_view text);

 private:
  file::Descriptor open_locked(const std::string& path);

  /// This is why the file could not be opened for writing, or 0.
  int write_error_ = 0;
  file::Descriptor file_;
};

}  // namespace latcrypt::authority
