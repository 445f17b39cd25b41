#include "pubsub/wire/codec.hpp"

namespace latcrypt::pubsub {

Encoder& Encoder::raw(ByteView bytes) {
  out_.insert(out_.end(), bytes.begin(), bytes.end());
  return *this;
}

Decoder::Decoder(ByteView in) : rest_(in) {
  if (number<std::uint8_t>() != kVersion)
    throw Error(Cause::damaged, "it is damaged, or needs a newer release of latcrypt");
}

ByteView Decoder::raw(std::size_t size) {
  if (size > rest_.size()) malformed();
  const ByteView field = rest_.first(size);
  rest_ = rest_.subspan(size);
  return field;
}

Digest Decoder::digest() {
  Digest digest;
  std::ranges::copy(raw(digest.size()), digest.begin());
  return digest;
}

}  // namespace latcrypt::pubsub
