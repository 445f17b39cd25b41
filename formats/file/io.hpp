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
  /// Throws Cause::damaged if the file ends first.
  void read_exactly(ByteSpan out);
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
