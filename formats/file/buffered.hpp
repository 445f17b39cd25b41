#pragma once

#include <cstddef>
#include <cstdint>

#include "latcrypt/error.hpp"
#include "latcrypt/stream.hpp"

namespace latcrypt::file {

/// Reads until `buffer` is full or the source ends, and returns how many bytes came.
std::size_t fill(Source& source, ByteSpan buffer);

/// Calls seek_ahead() of a FileSource or a SeekableSource, or returns false for any other source.
bool try_seek_ahead(Source& source, std::uint64_t count);

[[noreturn]] inline void cut_short() { throw Error(Cause::damaged, "damaged: the file is cut short"); }

/// Lets a parser look ahead. Large reads go past the buffer, straight into the caller's memory.
class BufferedSource final : public Source {
 public:
  static constexpr std::size_t kCapacity = std::size_t{16} * 1024;

  explicit BufferedSource(Source& source) : source_(source), buffer_(kCapacity) {}

  /// Returns the next bytes: at least `least` of them, up to kCapacity, unless the source ends first.
  ByteView peek(std::size_t least = 1);
  /// Buffers `count` bytes, in memory that grows only as they come. It returns false if the source ends
  /// first.
  [[nodiscard]] bool has_ahead(std::size_t count);
  /// Passes over bytes that peek() has shown.
  void skip(std::size_t count) { start_ += count; }
  /// Passes over any bytes, by seeking if the source can. Throws Cause::damaged if it ends first.
  void discard(std::uint64_t count);
  std::size_t read(ByteSpan buffer) override;

 private:
  std::size_t pull(ByteSpan buffer);

  Source& source_;
  SecretBytes buffer_;
  std::size_t start_ = 0;
  std::size_t end_ = 0;
  bool ended_ = false;
};

}  // namespace latcrypt::file
