#include "pubsub/publisher/batch_writer.hpp"

#include "file/buffered.hpp"
#include "pubsub/wire/endorsement.hpp"

namespace latcrypt::pubsub {
namespace {

/// This limit leaves room for a batch's own fields and a GPV signature.
constexpr std::size_t kMaxGroupBytes = kMaxBatchBytes - (std::size_t{32} << 10U);
constexpr std::size_t kIdBytes = 12;

}  // namespace

void refuse_long_message() { throw Error(Cause::request, "a message may be at most 1 GiB long"); }

BatchWriter::BatchWriter(Context& context, const Broker& broker, std::optional<SecretKey> signer,
                         std::chrono::seconds retry_limit)
    : context_(context),
      signer_(std::move(signer)),
      connection_(broker),
      retry_{context.engine(), retry_limit},
      after_(retry_.run([&] { return streams_.open_log(); }).end - 1) {
  ciphertexts_.reserve(kMaxGroupBytes);
}

StoredEnvelope BatchWriter::store_envelope(const keypolicy::SealedEnvelope& sealed) {
  const ByteView file = sealed.file;
  StoredEnvelope envelope{sealed.name, {}, envelope_key(sealed.seed, sealed.name, id_), WallClock::now()};
  for (std::size_t at = 0; at < file.size(); at += kPieceBytes)
    envelope.pieces.push_back(store_piece(file.subspan(at, std::min(kPieceBytes, file.size() - at))));
  return envelope;
}

void BatchWriter::add(const StoredEnvelope& envelope, ByteView message) {
  Item item{.size = static_cast<std::uint32_t>(message.size())};
  make_room(envelope, item.encoded_size());
  if (count_ == 0) ciphertexts_.clear();
  cipher_.start(envelope.key, first_counter_ + count_);
  ciphertexts_.resize(ciphertexts_.size() + message.size());
  const ByteSpan ciphertext = ByteSpan(ciphertexts_).last(message.size());
  cipher_.apply(message, ciphertext.data());
  item.ciphertext = ciphertext;
  item.digest = sha256(ciphertext);
  add_item(envelope, std::move(item));
}

// A long message gets a batch of its own. Its counter is spent first, so a failure cannot reuse the key
// stream.
void BatchWriter::add_large(const StoredEnvelope& envelope, ByteView first_piece, Source& rest) {
  flush();
  cipher_.start(envelope.key, first_counter_++);
  Item item;
  Sha256 hash;
  SecretBytes buffer(first_piece.begin(), first_piece.end());
  for (std::size_t size = buffer.size(); size != 0; size = file::fill(rest, buffer)) {
    if (item.size + size > kMaxMessageBytes) refuse_long_message();
    const ByteView piece = ByteView(buffer).first(size);
    cipher_.apply(piece, buffer.data());
    hash.update(piece);
    item.pieces.push_back(store_piece(piece));
    item.size += static_cast<std::uint32_t>(size);
    context_.engine().progress({"publishing", item.size, rest.size_hint()});
    if (size < kPieceBytes) break;
  }
  hash.finish(item.digest);
  --first_counter_;
  add_item(envelope, std::move(item));
  flush();
}

void BatchWriter::make_room(const StoredEnvelope& envelope, std::size_t item_bytes) {
  if (count_ == kBatchMessages || size_ + Group::overhead(envelope.pieces) + item_bytes > kMaxGroupBytes)
    flush();
}

void BatchWriter::add_item(const StoredEnvelope& envelope, Item item) {
  const auto [entry, is_new] = groups_.try_emplace(envelope.hash);
  if (is_new) {
    entry->second = {.envelope = envelope.hash, .pieces = envelope.pieces};
    size_ += Group::overhead(envelope.pieces);
    oldest_piece_ = std::min(oldest_piece_, envelope.made);
  }
  item.index = count_++;
  item.tag = message_tag(envelope.key, first_counter_ + item.index, item.digest);
  size_ += item.encoded_size();
  entry->second.items.push_back(std::move(item));
}

void BatchWriter::flush() {
  store_sealed();
  if (count_ == 0) return;
  sealed_ = Sealed{seal(), count_, oldest_piece_};
  first_counter_ += std::exchange(count_, 0);
  size_ = 0;
  oldest_piece_ = WallClock::time_point::max();
  groups_.clear();
  store_sealed();
}

// The broker may have the batch already, so it is only ever repeated unchanged.
void BatchWriter::store_sealed() {
  if (!sealed_) return;
  const Sealed& sealed = *sealed_;
  // Nobody can claim this id beforehand, since it ends the signature.
  const std::string id = to_hex(ByteView(sealed.bytes).last(kIdBytes));
  after_ = retry_.run([&] {
    if (WallClock::now() - sealed.oldest_piece > kPieceLead)
      throw Error(Cause::unavailable, "messages waited so long that their envelope would expire before them");
    return streams_.append(connection_.names().log(id_), sealed.bytes, id);
  });
  stored_ += sealed.messages;
  sealed_.reset();
}

Bytes BatchWriter::seal() {
  MessageBatch batch{.run_key = run_key_.public_key(), .after = after_, .first_counter = first_counter_};
  for (const auto& [hash, group] : groups_) batch.groups.push_back(group);
  for (Group& group : batch.groups) group.hash = group.compute_hash();
  const Bytes statement = batch.statement(connection_.names().channel());
  const Bytes endorsement = signer_ ? endorse(context_, *signer_, statement) : Bytes();
  batch.endorsement = endorsement;
  const RunKey::Signature signature = run_key_.sign(batch.signed_hash(statement));
  batch.signature = signature;
  return batch.encode([](std::size_t) { return true; });
}

// A piece that is stored twice does no harm: only the acknowledged place is named.
std::uint64_t BatchWriter::store_piece(ByteView piece) {
  return retry_.run([&] { return streams_.append(connection_.names().piece(), piece, ""); });
}

}  // namespace latcrypt::pubsub
