#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

namespace latcrypt {

/// Keeps values that are made many at a time, as the items of a Block. Any thread may call it.
///
/// A cache that would pass its limit starts again empty, so it follows a changing load without keeping ages.
template <class Key, class Block>
class BatchCache {
 public:
  /// An item keeps its block alive, even once the cache has dropped it.
  struct Item {
    std::shared_ptr<const Block> block;
    std::size_t index = 0;
  };

  /// With a limit of 0 it keeps nothing, but a key that is repeated in one call is still made only once.
  explicit BatchCache(std::size_t most_items) : most_items_(most_items) {}

  /// Returns an item for each key. make(keys) is called at most once, for a Block of those that are missing.
  template <class Make>
  [[nodiscard]] std::vector<Item> get(std::span<const Key> keys, const Make& make) const {
    std::vector<Item> items(keys.size());
    std::vector<Key> missing;
    std::map<Key, std::size_t> places;
    std::unique_lock lock(mutex_);
    for (std::size_t i = 0; i < keys.size(); ++i) {
      if (const auto kept = items_.find(keys[i]); kept != items_.end()) {
        items[i] = kept->second;
        continue;
      }
      const auto [place, is_new] = places.try_emplace(keys[i], missing.size());
      if (is_new) missing.push_back(keys[i]);
      items[i].index = place->second;
    }
    lock.unlock();
    if (missing.empty()) return items;

    const auto block = std::make_shared<const Block>(make(std::span<const Key>(missing)));
    for (Item& item : items) {
      if (!item.block) item.block = block;
    }
    if (missing.size() > most_items_) return items;
    lock.lock();
    if (held_ + missing.size() > most_items_) {
      items_.clear();
      held_ = 0;
    }
    held_ += missing.size();
    for (const auto& [key, index] : places) items_.try_emplace(key, Item{block, index});
    return items;
  }

 private:
  std::size_t most_items_;
  mutable std::mutex mutex_;
  mutable std::map<Key, Item> items_;
  mutable std::size_t held_ = 0;  ///< This counts an item twice if two threads made it at once.
};

}  // namespace latcrypt
