#include "pubsub/wire/batch.hpp"

#include <bitset>
#include <set>
#include <utility>

#include "core/batch_statement.hpp"
#include "pubsub/wire/codec.hpp"
#include "pubsub/wire/run_key.hpp"

namespace latcrypt::pubsub {
namespace {

constexpr std::size_t kMaxPieces = kMaxMessageBytes / kPieceBytes;

/// A batch may name each of these only once, or a small batch could ask for the same work a thousand times.
struct Taken {
  std::bitset<kBatchMessages> indices;
  std::set<Digest> envelopes;
  std::set<std::uint64_t> pieces;
};

ByteView bytes_of_pieces(const Pieces& pieces) {
  return {reinterpret_cast<const std::uint8_t*>(pieces.data()), pieces.size() * sizeof(std::uint64_t)};
}

Pieces decode_pieces(FieldReader& in, std::size_t count, Taken& taken) {
  if (count == 0 || count > kMaxPieces) malformed();
  Pieces pieces(count);
  std::uint64_t previous = 0;
  for (std::uint64_t& piece : pieces) {
    piece = in.number<std::uint64_t>();
    if (piece <= std::exchange(previous, piece) || !taken.pieces.insert(piece).second) malformed();
  }
  return pieces;
}

Item decode_item(FieldReader& in, Taken& taken) {
  Item item{.index = in.number<std::uint16_t>(), .size = in.number<std::uint32_t>(), .tag = in.digest()};
  if (item.index >= taken.indices.size() || taken.indices[item.index]) malformed();
  taken.indices.set(item.index);
  if (item.size <= kPieceBytes) {
    item.ciphertext = in.raw(item.size);
    item.digest = sha256(item.ciphertext);
  } else {
    item.digest = in.digest();
    item.pieces = decode_pieces(in, (item.size + kPieceBytes - 1) / kPieceBytes, taken);
  }
  return item;
}

Group decode_group(FieldReader& in, Taken& taken) {
  const std::size_t count = in.number<std::uint16_t>();
  if (count == 0) return {.hash = in.digest()};
  Group group{.envelope = in.digest(), .pieces = decode_pieces(in, in.number<std::uint16_t>(), taken)};
  if (!taken.envelopes.insert(group.envelope).second) malformed();
  for (std::size_t i = 0; i < count; ++i) group.items.push_back(decode_item(in, taken));
  group.hash = group.compute_hash();
  return group;
}

void encode_group(FieldWriter& out, const Group& group) {
  out.number(static_cast<std::uint16_t>(group.items.size())).raw(group.envelope);
  out.number(static_cast<std::uint16_t>(group.pieces.size())).raw(bytes_of_pieces(group.pieces));
  for (const Item& item : group.items) {
    out.number(item.index).number(item.size).raw(item.tag);
    if (item.pieces.empty()) {
      out.raw(item.ciphertext);
    } else {
      out.raw(item.digest).raw(bytes_of_pieces(item.pieces));
    }
  }
}

}  // namespace

std::size_t Item::encoded_size() const {
  return sizeof index + sizeof size + tag.size() +
         (pieces.empty() ? size : digest.size() + bytes_of_pieces(pieces).size());
}

std::size_t Group::overhead(const Pieces& pieces) {
  return 2 * sizeof(std::uint16_t) + sizeof(Digest) + bytes_of_pieces(pieces).size();
}

Digest Group::compute_hash() const {
  Transcript transcript("latcrypt pubsub group");
  transcript.add(envelope).add(bytes_of_pieces(pieces));
  for (const Item& item : items) {
    transcript.add_number(item.index).add_number(item.size).add(item.tag).add(item.digest);
    transcript.add(bytes_of_pieces(item.pieces));
  }
  return transcript.digest();
}

MessageBatch MessageBatch::decode(ByteView bytes) {
  if (bytes.size() > kMaxBatchBytes) malformed();
  FieldReader in = read_message(bytes);
  MessageBatch batch{.run_key = in.digest(),
                     .after = in.number<std::uint64_t>(),
                     .first_counter = in.number<std::uint64_t>()};
  const std::size_t groups = in.number<std::uint16_t>();
  if (groups == 0 || groups > kBatchMessages || batch.first_counter > INT64_MAX) malformed();
  Taken taken;
  for (std::size_t i = 0; i < groups; ++i) batch.groups.push_back(decode_group(in, taken));
  batch.endorsement = in.string();
  batch.signature = in.raw(RunKey::kSignatureBytes);
  in.finish();
  return batch;
}

Bytes MessageBatch::encode(const std::function<bool(std::size_t)>& keep) const {
  constexpr std::size_t kOwnFields = 128;
  std::size_t size = kOwnFields + endorsement.size();
  for (std::size_t i = 0; i < groups.size(); ++i) {
    size += Group::overhead(groups[i].pieces);
    if (!keep(i)) continue;
    for (const Item& item : groups[i].items) size += item.encoded_size();
  }
  Bytes bytes;
  bytes.reserve(size);
  FieldWriter out = start_message(bytes);
  out.raw(run_key).number(after).number(first_counter).number(static_cast<std::uint16_t>(groups.size()));
  for (std::size_t i = 0; i < groups.size(); ++i) {
    if (keep(i) && !groups[i].items.empty()) {
      encode_group(out, groups[i]);
    } else {
      out.number(std::uint16_t{0}).raw(groups[i].hash);
    }
  }
  out.string(endorsement).raw(signature);
  return bytes;
}

Bytes MessageBatch::statement(std::string_view channel) const {
  Transcript transcript("latcrypt pubsub batch");
  transcript.add(channel).add(run_key).add_number(after).add_number(first_counter);
  for (const Group& group : groups) transcript.add(group.hash);
  Bytes statement;
  FieldWriter(statement).raw(bytes_of(api::kBatchStatementPrefix)).raw(transcript.digest());
  return statement;
}

Digest MessageBatch::signed_hash(ByteView statement) const {
  return Transcript("latcrypt pubsub signature").add(statement).add(endorsement).digest();
}

Digest publisher_id(const Digest& run_key) {
  return Transcript("latcrypt pubsub publisher").add(run_key).digest();
}

}  // namespace latcrypt::pubsub
