#include "pubsub/proxy/peers.hpp"

#include "pubsub/wire/codec.hpp"

namespace latcrypt::pubsub {
namespace {

constexpr std::chrono::seconds kLongestSilence{2};

Digest weight(const Digest& proxy, const Digest& registration) {
  return Transcript("latcrypt pubsub owner").add(proxy).add(registration).digest();
}

}  // namespace

Peers::Peers() { fill_random(own_); }

Bytes Peers::heartbeat() const {
  Bytes bytes;
  start_message(bytes).raw(own_);
  return bytes;
}

void Peers::note_heartbeat(ByteView heartbeat, Clock::time_point now) {
  const Digest proxy = read_message(heartbeat).digest();
  if (proxy != own_) heard_[proxy] = now;
}

void Peers::drop_silent(Clock::time_point now) {
  std::erase_if(heard_, [&](const auto& peer) { return now - peer.second > kLongestSilence; });
}

bool Peers::is_ours(const Digest& registration) const {
  return std::ranges::all_of(heard_, [&](const auto& peer) {
    return weight(peer.first, registration) < weight(own_, registration);
  });
}

}  // namespace latcrypt::pubsub
