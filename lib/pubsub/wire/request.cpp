#include "pubsub/wire/request.hpp"

#include "pubsub/wire/batch.hpp"
#include "pubsub/wire/codec.hpp"

namespace latcrypt::pubsub {
namespace {

template <class Enum>
Enum decode_enum(FieldReader& in, Enum first, Enum last) {
  const auto value = static_cast<Enum>(in.number<std::uint8_t>());
  if (value < first || value > last) malformed();
  return value;
}

std::uint64_t decode_place(FieldReader& in) {
  const auto place = in.number<std::uint64_t>();
  if (place > kMaxPlace) malformed();
  return place;
}

}  // namespace

Digest Registration::id() const {
  Transcript fields("latcrypt pubsub registration");
  fields.add(params).add(public_seed).add(policy);
  return (scheme.empty() ? fields : fields.add(scheme)).digest();
}

Request Request::decode(ByteView bytes) {
  FieldReader in = read_message(bytes);
  Request request{.kind = decode_enum(in, RequestKind::start, RequestKind::piece),
                  .bound = in.number<std::uint64_t>(),
                  .place = decode_place(in),
                  .group = in.number<std::uint16_t>(),
                  .item = in.number<std::uint16_t>(),
                  .piece = in.number<std::uint16_t>(),
                  .durable = in.digest(),
                  .authority = in.digest(),
                  .registration = {in.string(), in.raw(Seed::kSize), in.string()}};
  if (!in.at_end()) {
    request.registration.scheme = in.string();
    if (request.registration.scheme.empty()) malformed();
  }
  in.finish();
  if (request.kind != RequestKind::start && request.place == 0) malformed();
  return request;
}

Bytes Request::encode() const {
  Bytes bytes;
  FieldWriter out = start_message(bytes);
  out.number(static_cast<std::uint8_t>(kind)).number(bound).number(place);
  out.number(group).number(item).number(piece).raw(durable).raw(authority);
  out.string(registration.params).raw(registration.public_seed).string(registration.policy);
  if (!registration.scheme.empty()) out.string(registration.scheme);
  return bytes;
}

Reply Reply::decode(ByteView bytes) {
  FieldReader in = read_message(bytes);
  return {decode_enum(in, Status::done, Status::other_authority), in.rest()};
}

Bytes Reply::encode() const {
  Bytes bytes;
  start_message(bytes).number(static_cast<std::uint8_t>(status)).raw(body);
  return bytes;
}

Cursor Cursor::decode(ByteView bytes) {
  FieldReader in = read_message(bytes);
  const Cursor cursor{in.digest(), in.number<std::uint64_t>()};
  in.finish();
  return cursor;
}

Bytes Cursor::encode() const {
  Bytes bytes;
  start_message(bytes).raw(registration).number(seq);
  return bytes;
}

Start Start::decode(ByteView bytes) {
  FieldReader in = read_message(bytes);
  return {decode_place(in), decode_place(in), in.rest()};
}

Bytes Start::encode() const {
  Bytes bytes;
  start_message(bytes).number(first).number(end).raw(cursor);
  return bytes;
}

Page Page::decode(ByteView bytes) {
  FieldReader in = read_message(bytes);
  Page page{.next = decode_place(in), .expired = in.number<std::uint64_t>()};
  while (!in.at_end()) page.entries.push_back({decode_place(in), in.number<std::uint64_t>(), in.string()});
  return page;
}

Bytes Page::encode() const {
  Bytes bytes;
  FieldWriter out = start_message(bytes).number(next).number(expired);
  for (const Entry& entry : entries) out.number(entry.place).number(entry.time).string(entry.batch);
  return bytes;
}

}  // namespace latcrypt::pubsub
