#pragma once

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "latcrypt/pubsub.hpp"

// The same traffic through plain JetStream and through latcrypt. Message i goes to reader i mod the number of
// readers, so every batch has to be taken apart.
namespace latcrypt::bench {

inline constexpr std::size_t kMessageBytes = 1024;

/// Numbers the messages, and checks that each reader gets exactly its own, in order.
class Tally {
 public:
  explicit Tally(std::size_t readers);

  [[nodiscard]] std::size_t readers() const { return expected_.size(); }
  /// The next message, and its reader. The view lasts until the next call.
  std::pair<std::size_t, ByteView> next();
  /// Each reader calls it from one thread.
  void receive(std::size_t reader, ByteView message);
  void fail();

  /// Until all that was sent has arrived, or anything has gone wrong.
  void wait();
  [[nodiscard]] bool sound();

 private:
  Bytes message_;
  std::uint64_t sent_ = 0;
  std::vector<std::uint64_t> expected_;
  std::mutex mutex_;
  std::condition_variable arrived_;
  std::uint64_t received_ = 0;
  std::uint64_t awaited_ = 0;
  bool sound_ = true;
};

class Route {
 public:
  virtual ~Route() = default;
  /// Returns once the broker has acknowledged so many of the tally's messages.
  virtual void send(std::size_t count) = 0;
};

/// Pipelined publishing, and an ordered consumer for each reader: the fastest that libnats offers.
std::unique_ptr<Route> plain_route(const pubsub::Broker& broker, Tally& tally);
/// A publisher, a proxy, and for each reader a subscriber with a policy of its own.
std::unique_ptr<Route> encrypted_route(const pubsub::Broker& broker, const KeyPair& authority, Tally& tally);

/// Has the number `reader`, from 0 to 99.
KeyPair traffic_authority();

}  // namespace latcrypt::bench
