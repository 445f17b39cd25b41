#pragma once

#include <map>

#include "base/hash.hpp"
#include "pubsub/lru.hpp"

namespace latcrypt::pubsub {

/// The channel's live proxies. All hear every request, and each registration is served by the one whose id
/// hashes highest with it. While their views differ, a request is answered twice or must be repeated, and
/// neither does harm.
class Peers {
 public:
  Peers();

  /// This proxy sends the heartbeat to the others a few times a second.
  [[nodiscard]] Bytes heartbeat() const;
  /// Throws Cause::damaged.
  void note_heartbeat(ByteView heartbeat, Clock::time_point now);
  void drop_silent(Clock::time_point now);

  [[nodiscard]] bool is_ours(const Digest& registration) const;

 private:
  Digest own_{};
  std::map<Digest, Clock::time_point> heard_;
};

}  // namespace latcrypt::pubsub
