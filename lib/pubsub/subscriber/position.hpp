#pragma once

#include <cstdint>
#include <list>
#include <optional>
#include <string>
#include <vector>

#include "pubsub/subscriber/feed.hpp"

namespace latcrypt::pubsub {

/// The position of a durable name. The broker keeps a cursor for each key, and one for each holder, from
/// which a new key of that holder takes over.
class DurablePosition {
 public:
  /// An empty name keeps nothing. The feeds must outlive it.
  DurablePosition(const std::string& name, const std::list<Feed>& feeds);

  /// Returns the seq at which to resume, or nothing for a new name. If the caller has a starting point of its
  /// own, a holder's cursor that cannot be used gives only a warning.
  [[nodiscard]] std::optional<std::uint64_t> load(const api::Engine& engine, bool has_start) const;
  void save(std::uint64_t seq) const;

 private:
  struct Subject {
    const ProxyClient* client;
    Digest durable;
  };

  [[nodiscard]] std::optional<std::uint64_t> latest(const std::vector<Subject>& subjects, bool of_keys) const;

  std::string name_;
  std::vector<Subject> keys_;
  std::vector<Subject> holders_;
};

}  // namespace latcrypt::pubsub
