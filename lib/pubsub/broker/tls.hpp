#pragma once

#include <chrono>

struct ssl_ctx_st;

namespace latcrypt::pubsub {

inline constexpr std::chrono::seconds kConnectTimeout{5};

/// Adjusts the TLS context that libnats makes on this thread while the object lasts, and does not expose. A
/// handshake under that context fails once the broker has been silent for kConnectTimeout.
class TlsContextHook {
 public:
  TlsContextHook();
  TlsContextHook(const TlsContextHook&) = delete;
  TlsContextHook& operator=(const TlsContextHook&) = delete;
  ~TlsContextHook();

  /// Removes the system's certificate authorities, which libnats always loads. Throws if there is no context.
  void drop_system_authorities() const;

 private:
  ssl_ctx_st* context_ = nullptr;
};

}  // namespace latcrypt::pubsub
