#pragma once

#include <optional>

#include "file/armor.hpp"
#include "file/buffered.hpp"
#include "latcrypt/stream.hpp"

namespace latcrypt::file {

/// The binary form of a file, whether it arrives like that or as armor.
class Input {
 public:
  explicit Input(Source& source);
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;

  BufferedSource& bytes() { return decoded_ ? *decoded_ : raw_; }
  [[nodiscard]] bool is_armor() const { return decoded_.has_value(); }
  /// Throws Cause::damaged if the file ends first.
  void read_exactly(ByteSpan out);
  /// Call it before allocating for bytes that the file only says will follow. For over 8 MiB, it throws
  /// Cause::damaged unless a sixteenth of them is there, so a short file cannot claim much memory.
  void expect_more(std::size_t size);
  [[nodiscard]] bool at_end() { return bytes().peek().empty(); }
  /// Throws Cause::damaged if any byte is left.
  void expect_end();

 private:
  BufferedSource raw_;
  ArmorSource armor_{raw_};
  std::optional<BufferedSource> decoded_;
};

/// Takes the binary form of a file, and passes it on as it is or as armor. Small writes are joined.
class Output final : public Sink {
 public:
  Output(Sink& sink, bool armor);

  void write(ByteView bytes) override;
  void finish();

 private:
  void flush();

  Sink& sink_;
  std::optional<ArmorSink> armor_;
  SecretBytes held_;
};

}  // namespace latcrypt::file
