#pragma once

#include "base/hash.hpp"
#include "core/audience.hpp"
#include "file/value.hpp"
#include "latcrypt/stream.hpp"

namespace latcrypt::api {

/// A signed payload starts with a statement of who signs it, and for whom. Every signature covers it.
struct Statement {
  Digest signer{};
  /// It is random, so that no segment of one file fits another.
  Digest id{};
  /// This is the authority, or else the owner's fingerprint, at the time of signing.
  Digest origin{};
  bool compressed = false;
  Bytes readers;

  /// Makes the statement for a new ciphertext, whose header has its compression.
  static Statement about(const file::Value& header, const Audience& audience, const Digest& signer);
  /// Throws Cause::damaged.
  static Statement read(Source& payload);
  [[nodiscard]] Bytes encoded() const;

  /// Says whether a ciphertext has the readers and the compression that were signed.
  [[nodiscard]] bool fits(const file::Value& header, const Audience& audience) const;
  [[nodiscard]] bool has_origin_of(const file::Value& header) const;
};

}  // namespace latcrypt::api
