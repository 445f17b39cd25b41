#pragma once

#include <functional>
#include <map>
#include <mutex>

#include "base/hash.hpp"

namespace latcrypt {

/// Is told of each part of an output that is final, on any thread.
using OnWritten = std::function<void(ByteView part)>;

/// The SHA-256 of bytes that several threads are still writing. One hash cannot be shared out, but it can
/// follow close behind the writers instead of waiting for the last.
class TrailingHash {
 public:
  explicit TrailingHash(ByteView whole) : rest_(whole) {}

  /// Parts may come in any order, but may not overlap.
  void written(ByteView part);
  [[nodiscard]] OnWritten listener() {
    return [this](ByteView part) { written(part); };
  }
  /// Once everything is written, whether or not written() was told.
  Digest finish();

 private:
  std::mutex mutex_;
  std::map<const std::uint8_t*, std::size_t> waiting_;
  ByteView
      rest_;  ///< It moves on only after a part is hashed, so no other thread finds one to take meanwhile.
  Sha256 hash_;
};

}  // namespace latcrypt
