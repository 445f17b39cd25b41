#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <cstring>

#include "base/hash.hpp"
#include "latcrypt/error.hpp"

// The fields of broker messages: little-endian numbers, hashes, and byte strings after a 4-byte length.
namespace latcrypt::pubsub {

/// The first byte of every message but a piece.
inline constexpr std::uint8_t kVersion = 1;

[[noreturn]] inline void malformed() { throw Error(Cause::damaged, "damaged: it is not well formed"); }

class Encoder {
 public:
  explicit Encoder(Bytes& out) : out_(out) {}
  /// Starts a message.
  static Encoder versioned(Bytes& out) { return Encoder(out).number(kVersion); }

  template <std::unsigned_integral Number>
  Encoder& number(Number value) {
    return raw({reinterpret_cast<const std::uint8_t*>(&value), sizeof value});
  }
  Encoder& raw(ByteView bytes);
  Encoder& string(ByteView bytes) { return number(static_cast<std::uint32_t>(bytes.size())).raw(bytes); }

 private:
  Bytes& out_;
};

/// Throws Cause::damaged where bytes are missing or left over. Its views point into the input.
class Decoder {
 public:
  /// Checks the version.
  explicit Decoder(ByteView in);

  template <std::unsigned_integral Number>
  Number number() {
    Number value = 0;
    std::memcpy(&value, raw(sizeof value).data(), sizeof value);
    return value;
  }
  ByteView raw(std::size_t size);
  ByteView string() { return raw(number<std::uint32_t>()); }
  Digest digest();

  [[nodiscard]] bool at_end() const { return rest_.empty(); }
  ByteView rest() { return raw(rest_.size()); }
  void finish() const {
    if (!at_end()) malformed();
  }

 private:
  ByteView rest_;
};

}  // namespace latcrypt::pubsub
