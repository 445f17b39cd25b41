#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <string>

#include "core/engine.hpp"
#include "latcrypt/keys.hpp"

namespace latcrypt::pubsub {

/// The public key to which a publisher encrypts. It keeps its first schema, and only ever gains revocations.
class CurrentKey {
 public:
  CurrentKey(const api::Engine& engine, PublicKey key) : engine_(engine), key_(std::move(key)) {}

  [[nodiscard]] const PublicKey& key() const { return key_; }

  /// Returns true if `next` revokes a key that this one did not. Throws if it is another authority's.
  bool update(const PublicKey& next);
  void follow(std::string path);
  /// Does that with the followed file, if it has changed. It looks at most five times a second.
  bool poll(std::chrono::system_clock::time_point now);

 private:
  using Stamp = std::array<std::uint64_t, 5>;
  [[nodiscard]] Stamp stamp() const;

  const api::Engine& engine_;
  PublicKey key_;
  std::string path_;
  std::chrono::system_clock::time_point looked_;
  /// This describes the file as it was when it was last read whole.
  Stamp read_{};
  bool warned_ = false;
};

}  // namespace latcrypt::pubsub
