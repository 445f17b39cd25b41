#pragma once

#include <functional>
#include <map>
#include <mutex>

#include "base/hash.hpp"

namespace latcrypt {

/// A writer calls this, on any thread, with each part of its output that will change no more.
using OnWritten = std::function<void(ByteView part)>;

/// The SHA-256 of bytes that several threads are still writing. One hash cannot run in parallel, but it can
/// follow close behind the writers instead of waiting for the last.
class TrailingHash {
 public:
  explicit TrailingHash(ByteView whole) : rest_(whole) {}

  /// Parts may come in any order, but may not overlap.
  void written(ByteView part);
  [[nodiscard]] OnWritten listener() {
    return [this](ByteView part) { written(part); };
  }
  /// Call this once every byte is written. It also hashes the parts that written() was not given.
  Digest finish();

 private:
  std::mutex mutex_;
  std::map<const std::uint8_t*, std::size_t> waiting_;
  /// These bytes are not hashed yet. Their start advances only after a part is hashed, so only one thread
  /// hashes at a time.
  ByteView rest_;
  Sha256 hash_;
};

}  // namespace latcrypt
