#include "pubsub/wire/request.hpp"

#include "pubsub/wire/batch.hpp"
#include "pubsub/wire/codec.hpp"

namespace latcrypt::pubsub {
namespace {

template <class Enum>
Enum decode_enum(Decoder& in, Enum first, Enum last) {
  const auto value = static_cast<Enum>(in.number<std::uint8_t>());
  if (value < first || value > last) malformed();
  return value;
}

std::uint64_t decode_place(Decoder& in) {
  const auto place = in.number<std::uint64_t>();
  if (place > kMaxPlace) malformed();
  return place;
}

}  // namespace

Digest Registration::id() const {
  return Transcript("latcrypt pubsub registration").add(params).add(public_seed).add(diagram).digest();
}

Request Request::decode(ByteView bytes) {
  Decoder in(bytes);
  const Request request{.kind = decode_enum(in, RequestKind::start, RequestKind::piece),
                        .bound = in.number<std::uint64_t>(),
                        .place = decode_place(in),
                        .group = in.number<std::uint16_t>(),
                        .item = in.number<std::uint16_t>(),
                        .piece = in.number<std::uint16_t>(),
                        .durable = in.digest(),
                        .authority = in.digest(),
                        .registration = {in.string(), in.raw(Seed::kSize), in.string()}};
  in.finish();
  if (request.kind != RequestKind::start && request.place == 0) malformed();
  return request;
}

Bytes Request::encode() const {
  Bytes bytes;
  Encoder out = Encoder::versioned(bytes);
  out.number(static_cast<std::uint8_t>(kind)).number(bound).number(place);
  out.number(group).number(item).number(piece).raw(durable).raw(authority);
  out.string(registration.params).raw(registration.public_seed).string(registration.diagram);
  return bytes;
}

Reply Reply::decode(ByteView bytes) {
  Decoder in(bytes);
  return {decode_enum(in, Status::done, Status::other_authority), in.rest()};
}

Bytes Reply::encode() const {
  Bytes bytes;
  Encoder::versioned(bytes).number(static_cast<std::uint8_t>(status)).raw(body);
  return bytes;
}

Cursor Cursor::decode(ByteView bytes) {
  Decoder in(bytes);
  const Cursor cursor{in.digest(), in.number<std::uint64_t>()};
  in.finish();
  return cursor;
}

Bytes Cursor::encode() const {
  Bytes bytes;
  Encoder::versioned(bytes).raw(registration).number(seq);
  return bytes;
}

Start Start::decode(ByteView bytes) {
  Decoder in(bytes);
  return {decode_place(in), decode_place(in), in.rest()};
}

Bytes Start::encode() const {
  Bytes bytes;
  Encoder::versioned(bytes).number(first).number(end).raw(cursor);
  return bytes;
}

Page Page::decode(ByteView bytes) {
  Decoder in(bytes);
  Page page{.next = decode_place(in), .expired = in.number<std::uint64_t>()};
  while (!in.at_end()) page.entries.push_back({decode_place(in), in.number<std::uint64_t>(), in.string()});
  return page;
}

Bytes Page::encode() const {
  Bytes bytes;
  Encoder out = Encoder::versioned(bytes).number(next).number(expired);
  for (const Entry& entry : entries) out.number(entry.place).number(entry.time).string(entry.batch);
  return bytes;
}

}  // namespace latcrypt::pubsub
