#pragma once

#include <cstddef>
#include <memory>

#include "file/buffered.hpp"
#include "file/io.hpp"
#include "latcrypt/stream.hpp"

struct ZSTD_CCtx_s;
struct ZSTD_DCtx_s;

namespace latcrypt::file {

/// A zstd frame of raw blocks. Its layout follows from the size alone, so a reader checks every byte of it.
void write_raw_frame(Sink& out, ByteView content);
void read_raw_frame(Input& in, ByteSpan content);

/// Returns the most bytes that a frame of so much content may take.
std::size_t max_compressed_size(std::size_t size);
Bytes compress(ByteView content);
/// Throws Cause::damaged unless `frame` is one frame that fills `content`.
void decompress(ByteView frame, ByteSpan content);

// Compression branches on what it compresses, and zstd does not wipe its window: users ask for it knowingly.

/// Yields one frame that holds all of `plain`.
class CompressingSource final : public Source {
 public:
  explicit CompressingSource(Source& plain);
  std::size_t read(ByteSpan buffer) override;

 private:
  BufferedSource plain_;
  std::unique_ptr<ZSTD_CCtx_s, std::size_t (*)(ZSTD_CCtx_s*)> context_;
  bool ended_ = false;
};

/// Takes one frame, whose window is at most 8 MiB, and writes its content to `plain`.
class DecompressingSink final : public Sink {
 public:
  explicit DecompressingSink(Sink& plain);
  void write(ByteView bytes) override;
  /// Throws Cause::damaged unless the frame has ended.
  void finish() const;

 private:
  Sink& plain_;
  std::unique_ptr<ZSTD_DCtx_s, std::size_t (*)(ZSTD_DCtx_s*)> context_;
  SecretBytes buffer_;
  std::size_t magic_seen_ = 0;
  bool ended_ = false;
};

}  // namespace latcrypt::file
