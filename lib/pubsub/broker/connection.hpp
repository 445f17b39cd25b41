#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "latcrypt/error.hpp"
#include "pubsub/broker/libnats.hpp"
#include "pubsub/broker/names.hpp"

namespace latcrypt::pubsub {

/// Owns an object of libnats.
template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

/// A message from the broker.
class Packet {
 public:
  explicit Packet(natsMsg* message) : message_(message, LIBNATS(natsMsg_Destroy)) {}

  [[nodiscard]] std::string_view subject() const { return LIBNATS(natsMsg_GetSubject)(message_.get()); }
  [[nodiscard]] std::string_view reply_to() const;
  [[nodiscard]] ByteView bytes() const;
  /// A message from a stream has a place there, and a time of storing in nanoseconds since 1970.
  [[nodiscard]] std::uint64_t place() const { return LIBNATS(natsMsg_GetSequence)(message_.get()); }
  [[nodiscard]] std::uint64_t time() const {
    return static_cast<std::uint64_t>(LIBNATS(natsMsg_GetTime)(message_.get()));
  }

 private:
  Owned<natsMsg> message_;
};

/// An outage is a failure that may pass, such as a lost connection or an election.
Error outage(const std::string& message);
bool is_outage(const Error& error);

/// Joining small writes helps a stream of them, and delays a lone one by a millisecond.
enum class Writes { at_once, joined };

/// A connection to the broker, which reconnects by itself. Any thread may use it.
class Connection {
 public:
  explicit Connection(const Broker& broker, Writes writes = Writes::at_once);

  [[nodiscard]] const Names& names() const { return names_; }
  [[nodiscard]] natsConnection* handle() const { return connection_.get(); }
  /// Returns "the broker at HOST", which holds no password.
  [[nodiscard]] const std::string& title() const { return title_; }
  [[nodiscard]] std::uint64_t reconnections() const;

  /// The message is dropped if the connection is down.
  void send(const std::string& subject, ByteView bytes) const;
  /// Sends a request to the proxies, and returns the first reply.
  [[nodiscard]] Packet ask(ByteView bytes, std::chrono::milliseconds timeout) const;

  /// Throws an outage while the connection is down, so that no stale request is sent when it is back.
  void require_connected() const;
  /// Throws unless `status` is NATS_OK.
  void check(natsStatus status) const;

 private:
  void check_permissions() const;

  Names names_;
  std::string title_;
  Owned<natsConnection> connection_{nullptr, LIBNATS(natsConnection_Destroy)};
};

/// A subscription drops the packets that its bounded backlog has no room for.
class Subscription {
 public:
  Subscription(const Connection& connection, const std::string& subject);

  std::optional<Packet> next(std::chrono::milliseconds timeout);

 private:
  const Connection& connection_;
  Owned<natsSubscription> subscription_{nullptr, LIBNATS(natsSubscription_Destroy)};
};

/// Returns what libnats says of the calling thread's last failure, which had this status.
std::string reason_of(natsStatus status);

}  // namespace latcrypt::pubsub
