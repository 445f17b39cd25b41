#pragma once

#include <array>
#include <cstddef>
#include <memory>

#include "base/hash.hpp"

struct evp_pkey_st;

namespace latcrypt::pubsub {

/// The Ed25519 key of one run of a publisher. Every entitled subscriber knows an envelope's seed, so only
/// this keeps them from writing in the publisher's name.
class RunKey {
 public:
  static constexpr std::size_t kSignatureBytes = 64;
  using Signature = std::array<std::uint8_t, kSignatureBytes>;

  explicit RunKey(const Seed& secret);

  [[nodiscard]] const Digest& public_key() const { return public_key_; }
  [[nodiscard]] Signature sign(const Digest& hash) const;
  [[nodiscard]] static bool verify(const Digest& public_key, const Digest& hash, ByteView signature);

 private:
  std::unique_ptr<evp_pkey_st, void (*)(evp_pkey_st*)> key_;
  Digest public_key_{};
};

}  // namespace latcrypt::pubsub
