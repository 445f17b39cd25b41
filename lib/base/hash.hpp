#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "base/secret.hpp"
#include "latcrypt/bytes.hpp"

namespace latcrypt {

using Digest = std::array<std::uint8_t, 32>;

/// SHA-256 of bytes that arrive in pieces.
class Sha256 {
 public:
  Sha256();
  Sha256& update(ByteView bytes);
  /// Ends the hash; the object takes no more input.
  void finish(std::span<std::uint8_t, 32> out);

 private:
  std::unique_ptr<void, void (*)(void*)> state_;
};

Digest sha256(ByteView bytes);

/// HMAC-SHA-256 (RFC 2104), under a key of 32 bytes.
Seed hmac(std::span<const std::uint8_t, 32> key, ByteView message);

/// SHA-256 of a list of fields, each after its length as 8 little-endian bytes. The first field names the
/// purpose, so no two uses can collide. formats/SPEC.md writes this as H(purpose, field, ...).
class Transcript {
 public:
  explicit Transcript(std::string_view purpose) { add(purpose); }

  Transcript& add(ByteView field);
  Transcript& add(std::string_view field) { return add(bytes_of(field)); }
  Transcript& add(const Seed& field) { return add(ByteView(field.bytes)); }
  /// A field of 8 little-endian bytes.
  Transcript& add_number(std::uint64_t field);

  Digest digest();
  /// The same bits as digest(), for when they are secret.
  Seed seed();

 private:
  Sha256 hash_;
};

/// Lower-case hexadecimal, for public bytes.
std::string to_hex(ByteView bytes);

}  // namespace latcrypt
