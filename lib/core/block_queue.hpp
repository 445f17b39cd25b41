#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <exception>
#include <mutex>
#include <optional>
#include <thread>

#include "base/hash.hpp"

namespace latcrypt::api {

/// A block is a piece of one segment of a signed payload.
struct Block {
  [[nodiscard]] ByteView content() const { return ByteView(memory).first(size); }

  SecretBytes memory;
  std::size_t size = 0;
  bool ends_segment = false;
  bool ends_file = false;
  /// A block that ends a segment has these two. The queue sets the hash.
  Digest running_hash{};
  Bytes signature;
};

/// Holds blocks in their order, and hashes them on a thread of its own while the caller runs the cipher.
/// ThreadPool::beside() would leave the hash idle at every join, and the hash is the slower of the two.
class BlockQueue {
 public:
  /// Without `start`, nothing is hashed.
  BlockQueue(const std::optional<Digest>& start, bool threaded);
  BlockQueue(const BlockQueue&) = delete;
  BlockQueue& operator=(const BlockQueue&) = delete;
  ~BlockQueue();

  [[nodiscard]] std::size_t size() const { return blocks_.size(); }
  /// The caller may read a block's content while it is being hashed.
  const Block& operator[](std::size_t position) const { return blocks_[position]; }
  /// Waits until that block has been hashed.
  const Block& hashed(std::size_t position);

  /// Returns the block that push() will add. It has the memory of the last that was popped.
  Block& blank() { return blank_; }
  void push();
  void pop();

 private:
  void start_worker();
  void work();
  void hash(Block& block);

  bool hashing_;
  bool threaded_;
  Sha256 segment_;
  std::deque<Block> blocks_;
  Block blank_;

  std::thread worker_;
  /// The mutex guards all that follows it.
  std::mutex mutex_;
  std::condition_variable changed_;
  /// These are the newest of the blocks, which are still to be hashed.
  std::deque<Block*> waiting_;
  std::exception_ptr failure_;
  bool stopping_ = false;
};

}  // namespace latcrypt::api
