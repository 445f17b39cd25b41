#pragma once

#include <nats/nats.h>

namespace latcrypt::pubsub {

/// Loads libnats on first use, or throws Cause::system. Linking it, and with it libssl and protobuf-c, would
/// slow the start of every verb that never meets a broker.
void* find_in_libnats(const char* function);

}  // namespace latcrypt::pubsub

/// Gives a function of libnats, or of the libssl that it uses, with the type that its header declares.
#define LIBNATS(function)                                                        \
  ([] {                                                                          \
    static void* const address = ::latcrypt::pubsub::find_in_libnats(#function); \
    return reinterpret_cast<decltype(&::function)>(address);                     \
  }())
