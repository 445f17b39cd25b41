#pragma once

#include <optional>

#include "api/kpabe/keys.hpp"
#include "pubsub/broker/patience.hpp"
#include "pubsub/broker/streams.hpp"
#include "pubsub/wire/request.hpp"

namespace latcrypt::pubsub {

/// The body of a reply, and the packet that it lies in.
struct Answer {
  Packet packet;
  ByteView body;
};

/// A subscriber's side of the conversation with the proxies.
class Link {
 public:
  Link(const Broker& broker, const api::kpabe::User& user, Patience patience);

  [[nodiscard]] const Names& names() const { return connection_.names(); }
  [[nodiscard]] Digest registration_id() const { return registration().id(); }

  /// Adds the registration, and repeats the request until it is answered. Throws Cause::damaged if the proxy
  /// finds an envelope or piece so, and an outage once patience ends or a stop is asked for.
  Answer ask(Request request) const;
  /// Goes to the broker itself, and is tried for some seconds even after a stop is asked for.
  void save_cursor(const Digest& durable, std::uint64_t seq) const;

 private:
  [[nodiscard]] Registration registration() const {
    return {bytes_of(params_), public_seed_.bytes, diagram_};
  }

  Connection connection_;
  Streams streams_{connection_};
  Patience patience_;
  Digest authority_;
  std::string params_;
  Seed public_seed_;
  Bytes diagram_;
};

}  // namespace latcrypt::pubsub
