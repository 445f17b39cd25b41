#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <cstring>

#include "base/hash.hpp"
#include "latcrypt/error.hpp"

// Binary fields are little-endian numbers, hashes, and byte strings after a 4-byte length.
namespace latcrypt::file {

[[noreturn]] inline void malformed() { throw Error(Cause::damaged, "damaged: it is not well formed"); }

/// Appends fields to some bytes.
class FieldWriter {
 public:
  explicit FieldWriter(Bytes& out) : out_(out) {}

  template <std::unsigned_integral Number>
  FieldWriter& number(Number value) {
    return raw({reinterpret_cast<const std::uint8_t*>(&value), sizeof value});
  }
  FieldWriter& raw(ByteView bytes);
  FieldWriter& string(ByteView bytes) { return number(static_cast<std::uint32_t>(bytes.size())).raw(bytes); }

 private:
  Bytes& out_;
};

/// Throws Cause::damaged where bytes are missing or left over. Its views point into the input.
class FieldReader {
 public:
  explicit FieldReader(ByteView in) : rest_(in) {}

  template <std::unsigned_integral Number>
  Number number() {
    Number value = 0;
    std::memcpy(&value, raw(sizeof value).data(), sizeof value);
    return value;
  }
  ByteView raw(std::size_t size);
  ByteView string() { return raw(number<std::uint32_t>()); }
  Digest digest();

  /// A decoder of its own may take a field off the front of this view.
  ByteView& unread() { return rest_; }
  [[nodiscard]] bool at_end() const { return rest_.empty(); }
  ByteView rest() { return raw(rest_.size()); }
  void finish() const {
    if (!at_end()) malformed();
  }

 private:
  ByteView rest_;
};

}  // namespace latcrypt::file
