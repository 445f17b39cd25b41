#pragma once

#include <chrono>
#include <cstddef>
#include <list>
#include <map>
#include <memory>

namespace latcrypt::pubsub {

using Clock = std::chrono::steady_clock;

/// A cache that drops what was used longest ago. The newest entry stays even if it alone passes the limit.
template <class Key, class T>
class Lru {
 public:
  explicit Lru(std::size_t limit_bytes) : limit_(limit_bytes) {}

  /// Returns null if the key is not cached.
  std::shared_ptr<T> find(const Key& key) {
    const auto found = index_.find(key);
    if (found == index_.end()) return nullptr;
    entries_.splice(entries_.begin(), entries_, found->second);
    found->second->used = Clock::now();
    return found->second->value;
  }

  /// `key` must not be cached yet.
  std::shared_ptr<T> insert(const Key& key, std::shared_ptr<T> value, std::size_t bytes) {
    bytes += kEntryBytes;
    make_room(bytes);
    entries_.push_front({key, value, bytes, Clock::now()});
    index_.emplace(key, entries_.begin());
    bytes_ += bytes;
    return value;
  }

  void make_room(std::size_t bytes) {
    while (!entries_.empty() && bytes_ + bytes > limit_) drop_oldest();
  }

  void drop_unused_since(Clock::time_point time) {
    while (!entries_.empty() && entries_.back().used <= time) drop_oldest();
  }

  void clear() { drop_unused_since(Clock::time_point::max()); }

 private:
  /// The list, the index and the pointer take about this much for each entry.
  static constexpr std::size_t kEntryBytes = 256;

  struct Entry {
    Key key;
    std::shared_ptr<T> value;
    std::size_t bytes;
    Clock::time_point used;
  };

  void drop_oldest() {
    bytes_ -= entries_.back().bytes;
    index_.erase(entries_.back().key);
    entries_.pop_back();
  }

  std::size_t limit_;
  std::size_t bytes_ = 0;
  std::list<Entry> entries_;
  std::map<Key, typename std::list<Entry>::iterator> index_;
};

}  // namespace latcrypt::pubsub
