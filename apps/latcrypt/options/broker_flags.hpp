#pragma once

#include <string>
#include <vector>

#include "latcrypt/pubsub.hpp"
#include "session.hpp"

/// proxy, publish, subscribe and search share these flags.
namespace latcrypt::cli {

inline constexpr Flag kBroker{"--broker", "URL", "Default: $LATCRYPT_BROKER, then nats://127.0.0.1:4222"};

/// Returns `own`, then the flags that name a broker and a channel.
std::vector<Flag> with_broker_flags(std::vector<Flag> own);
pubsub::Broker read_broker(const Arguments& args);

/// Puts the commands between the start and the end of a proxy. They can use org.pub and ana.key.
std::string examples_with_proxy(std::string_view commands);

}  // namespace latcrypt::cli
