#include "core/block_queue.hpp"

#include <system_error>
#include <utility>

#include "base/signals.hpp"

namespace latcrypt::api {

BlockQueue::BlockQueue(const std::optional<Digest>& start, bool threaded)
    : hashing_(start.has_value()), threaded_(threaded) {
  if (start) segment_.update(*start);
}

BlockQueue::~BlockQueue() {
  if (!worker_.joinable()) return;
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_all();
  worker_.join();
}

const Block& BlockQueue::hashed(std::size_t position) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return failure_ || position + waiting_.size() < blocks_.size(); });
  if (failure_) std::rethrow_exception(failure_);
  return blocks_[position];
}

void BlockQueue::push() {
  Block& block = blocks_.emplace_back(std::exchange(blank_, {}));
  if (!hashing_) return;
  // A file of one block does not repay a thread.
  if (std::exchange(threaded_, false) && !block.ends_file) start_worker();
  if (!worker_.joinable()) return hash(block);
  {
    const std::lock_guard lock(mutex_);
    waiting_.push_back(&block);
  }
  changed_.notify_all();
}

void BlockQueue::pop() {
  hashed(0);
  blank_.memory = std::move(blocks_.front().memory);
  blocks_.pop_front();
}

void BlockQueue::start_worker() {
  const BlockedSignals inherited;
  try {
    worker_ = std::thread([this] { work(); });
  } catch (const std::system_error&) {
    worker_ = {};  // The caller hashes each block itself.
  }
}

void BlockQueue::work() {
  std::unique_lock lock(mutex_);
  while (!failure_) {
    changed_.wait(lock, [&] { return stopping_ || !waiting_.empty(); });
    if (stopping_) return;
    Block& block = *waiting_.front();
    lock.unlock();
    std::exception_ptr failure;
    try {
      hash(block);
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    failure_ = failure;
    waiting_.pop_front();
    changed_.notify_all();
  }
}

void BlockQueue::hash(Block& block) {
  segment_.update(block.content());
  if (!block.ends_segment) return;
  segment_.finish(block.running_hash);
  segment_ = Sha256();
  segment_.update(block.running_hash);
}

}  // namespace latcrypt::api
