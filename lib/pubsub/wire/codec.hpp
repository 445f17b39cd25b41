#pragma once

#include <cstdint>

#include "file/fields.hpp"

// Every message but a piece starts with its version.
namespace latcrypt::pubsub {

inline constexpr std::uint8_t kVersion = 1;

using file::FieldReader;
using file::FieldWriter;
using file::malformed;

inline FieldWriter start_message(Bytes& out) { return FieldWriter(out).number(kVersion); }

inline FieldReader read_message(ByteView bytes) {
  FieldReader in(bytes);
  if (in.number<std::uint8_t>() != kVersion)
    throw Error(Cause::damaged, "it is damaged, or needs a newer release of latcrypt");
  return in;
}

}  // namespace latcrypt::pubsub
