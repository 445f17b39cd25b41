#pragma once

#include <cstddef>

#include "base/hash.hpp"
#include "file/container.hpp"
#include "ipfe/params.hpp"

// A ciphertext's header is followed by blocks of up to n rows, and an empty one that marks the end. Each
// checksum covers all that came before, so a block that is lost, repeated or moved is found.
namespace latcrypt::api::ipfe {

class BlockWriter {
 public:
  /// Writes the header.
  BlockWriter(file::Value fields, Sink& out, bool armor);

  void write(std::size_t rows, ByteView content);
  void finish();

 private:
  file::Output out_;
  Digest checksum_{};
};

/// Whatever is wrong gives Cause::damaged.
class BlockReader {
 public:
  BlockReader(file::Reader& reader, const latcrypt::ipfe::Params& params);

  /// Counts the rows of the next block, whose content must then be read or skipped. It is 0 at the end of a
  /// sound file.
  std::size_t next();
  void read(ByteSpan content);
  void skip();

 private:
  void check(const Digest& content_hash);

  file::Input& in_;
  const latcrypt::ipfe::Params& params_;
  Digest checksum_;
  std::size_t rows_ = 0;
};

}  // namespace latcrypt::api::ipfe
