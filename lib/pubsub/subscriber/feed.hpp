#pragma once

#include <functional>

#include "pubsub/subscriber/batch_reader.hpp"
#include "pubsub/subscriber/proxy_client.hpp"

namespace latcrypt::pubsub {

/// A proxy serves one registration at a time, so a subscriber has a Feed for each of its keys.
struct Feed {
  /// `before_wait` runs before each request for an envelope or a piece.
  Feed(Context& context, const SecretKey& user, const Broker& broker, const ReceiveOptions& wanted,
       RetryPolicy retry, std::function<void()> before_wait);

  SecretKey key;
  /// Here `where` is over this key's schema.
  ReceiveOptions options;
  ProxyClient client;
  BatchReader reader;
};

}  // namespace latcrypt::pubsub
