#pragma once

#include <optional>

#include "keypolicy/construction.hpp"
#include "pubsub/broker/retry_policy.hpp"
#include "pubsub/broker/streams.hpp"
#include "pubsub/wire/request.hpp"

namespace latcrypt::pubsub {

/// The body of a reply, and the packet that it lies in.
struct Response {
  Packet packet;
  ByteView body;
  Status status;
};

/// Sends a subscriber's requests to the proxies.
class ProxyClient {
 public:
  ProxyClient(const Broker& broker, const SecretKey& key, RetryPolicy retry);

  [[nodiscard]] const Names& names() const { return connection_.names(); }
  [[nodiscard]] Digest registration_id() const { return registration().id(); }

  /// Adds the registration, and repeats the request until it is answered. Throws Cause::damaged if the proxy
  /// finds an envelope or piece damaged, and an outage when the retries end or a stop is asked for.
  Response ask(Request request) const;
  /// Writes to the broker itself, and retries for some seconds even after a stop is asked for.
  void save_cursor(const Digest& durable, std::uint64_t seq) const;

 private:
  [[nodiscard]] Registration registration() const;

  Connection connection_;
  Streams streams_{connection_};
  RetryPolicy retry_;
  keypolicy::Registration registration_;
  Digest authority_;
};

}  // namespace latcrypt::pubsub
