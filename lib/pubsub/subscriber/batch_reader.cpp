#include "pubsub/subscriber/batch_reader.hpp"

#include <algorithm>
#include <list>

#include "core/policy.hpp"
#include "keypolicy/envelope.hpp"
#include "pubsub/wire/endorsement.hpp"
#include "pubsub/wire/run_key.hpp"

namespace latcrypt::pubsub {
namespace {

/// Each cache holds some tens of thousands of entries.
constexpr std::size_t kCacheBytes = std::size_t{16} << 20U;
constexpr std::size_t kMostEnvelopeReplies = 256;
constexpr std::size_t kShareBeforeReserving = 16;

[[noreturn]] void forged(const std::string& what) {
  throw Error(Cause::damaged, "damaged or forged: " + what);
}

}  // namespace

BatchReader::BatchReader(Context& context, const SecretKey& key, const ReceiveOptions& options,
                         std::string channel, Fetch fetch)
    : context_(context),
      key_(key),
      options_(options),
      schema_(key.public_key().schema()),
      channel_(std::move(channel)),
      fetch_(std::move(fetch)),
      envelopes_(kCacheBytes),
      next_counters_(kCacheBytes) {}

template <class Action>
bool BatchReader::passes(std::uint64_t seq, std::string_view what, const Action& action) const {
  try {
    action();
    return true;
  } catch (const Error& error) {
    if (error.cause() == Cause::unavailable || error.cause() == Cause::system) throw;
    context_.engine().log(LogLevel::warning, "seq " + std::to_string(seq) + ": skipped " + std::string(what) +
                                                 ": " + error.what());
    return false;
  }
}

void BatchReader::open(const Page::Entry& entry, std::uint64_t first_seq, const Deliver& deliver) {
  const Share share{this, &entry};
  open(std::span(&share, 1), first_seq, deliver);
}

void BatchReader::open(std::span<const Share> shares, std::uint64_t first_seq, const Deliver& deliver) {
  std::list<Verified> batches;
  std::vector<std::pair<const Verified*, const Slot*>> order;
  for (const Share& share : shares) {
    Verified& verified = batches.emplace_back(Verified{share});
    share.reader->prepare(verified, first_seq);
    const auto earlier = std::ssize(order);
    for (const Slot& slot : verified.slots) order.emplace_back(&verified, &slot);
    std::inplace_merge(order.begin(), order.begin() + earlier, order.end(), [](const auto& a, const auto& b) {
      return a.second->item->index < b.second->item->index;
    });
  }
  std::optional<std::uint16_t> delivered;
  for (const auto& [verified, slot] : order) {
    if (delivered == slot->item->index) continue;
    const std::optional<bool> wants_more = verified->share.reader->pass_on(*verified, *slot, deliver);
    if (!wants_more) continue;
    if (!*wants_more) return;
    delivered = slot->item->index;
  }
}

void BatchReader::prepare(Verified& verified, std::uint64_t first_seq) {
  const Page::Entry& entry = *verified.share.entry;
  const auto verify_it = [&] {
    verified.batch = MessageBatch::decode(entry.batch);
    verified.signer = verify(verified.batch);
  };
  if (!passes(entry.place * kBatchMessages, "a batch", verify_it)) return;
  const Digest publisher = publisher_id(verified.batch.run_key);
  verified.publisher = to_hex(publisher);
  verified.slots = slots_of(verified.batch, publisher, entry.place, first_seq);
}

std::optional<bool> BatchReader::pass_on(const Verified& verified, const Slot& slot, const Deliver& deliver) {
  const Page::Entry& entry = *verified.share.entry;
  Message message{.seq = entry.place * kBatchMessages + slot.item->index,
                  .time = std::chrono::system_clock::time_point(std::chrono::nanoseconds(entry.time)),
                  .publisher = verified.publisher,
                  .signer = verified.signer,
                  .attributes = slot.envelope->attributes};
  SecretBytes large;
  const auto decrypt_it = [&] {
    message.content = decrypt(slot, verified.batch.first_counter + slot.item->index, large);
  };
  if (!passes(message.seq, "a message", decrypt_it)) return std::nullopt;
  return deliver(message);
}

// The counters move only after the signatures have passed, so a forger cannot use them up.
std::string BatchReader::verify(const MessageBatch& batch) {
  const Bytes statement = batch.statement(channel_);
  if (!RunKey::verify(batch.run_key, batch.signed_hash(statement), batch.signature))
    forged("its signature is wrong");
  std::string signer;
  if (!options_.from.empty()) signer = endorser(context_, options_.from, statement, batch.endorsement);

  auto next = next_counters_.find(batch.run_key);
  if (!next) next = next_counters_.insert(batch.run_key, std::make_shared<std::uint64_t>(), 0);
  if (batch.first_counter < *next) throw Error(Cause::damaged, "it is a replay");
  for (const Group& group : batch.groups) {
    for (const Item& item : group.items) *next = std::max(*next, batch.first_counter + item.index + 1);
  }
  return signer;
}

std::vector<BatchReader::Slot> BatchReader::slots_of(const MessageBatch& batch, const Digest& publisher,
                                                     std::uint64_t place, std::uint64_t first_seq) {
  const std::uint64_t base = place * kBatchMessages;
  std::vector<Slot> slots;
  Request request{.kind = RequestKind::envelope, .place = place};
  for (; request.group < batch.groups.size(); ++request.group) {
    const Group& group = batch.groups[request.group];
    if (group.items.empty()) continue;
    std::shared_ptr<const Envelope> envelope;
    const auto open_it = [&] { envelope = envelope_of(group, publisher, request); };
    if (!passes(base + group.items.front().index, "the messages under an envelope", open_it)) continue;
    for (std::uint16_t i = 0; envelope->wanted && i < group.items.size(); ++i) {
      if (base + group.items[i].index < first_seq) continue;
      slots.push_back({&group.items[i],
                       {.kind = RequestKind::piece, .place = place, .group = request.group, .item = i},
                       envelope});
    }
  }
  std::ranges::sort(slots, {}, [](const Slot& slot) { return slot.item->index; });
  return slots;
}

std::shared_ptr<const BatchReader::Envelope> BatchReader::envelope_of(const Group& group,
                                                                      const Digest& publisher,
                                                                      const Request& request) {
  const std::pair name(publisher, group.envelope);
  if (auto known = envelopes_.find(name)) return known;
  const auto envelope =
      std::make_shared<const Envelope>(decrypt_envelope(fetch_envelope(request), group.envelope, publisher));
  return envelopes_.insert(name, envelope, sizeof(Envelope) + envelope->attributes.size());
}

BatchReader::Envelope BatchReader::decrypt_envelope(ByteView file, const Digest& hash,
                                                    const Digest& publisher) {
  const auto [seed, name, record] =
      keypolicy::open_envelope(context_.engine(), key_, file, {.trust_proxy = options_.trust_proxy});
  if (name != hash) forged("it is not the one that the batch names");
  return {envelope_key(seed, hash, publisher), api::describe_record(schema_, record).canonical(),
          !options_.where || options_.where->state().policy.admits(record)};
}

// An envelope that does not fit in one reply comes in several, of which only the last is not full.
Bytes BatchReader::fetch_envelope(Request request) const {
  Bytes file;
  for (; file.size() == request.piece * kMaxBatchBytes; ++request.piece) {
    if (request.piece == kMostEnvelopeReplies) forged("it is too long");
    const Bytes part = fetch_(request);
    file.insert(file.end(), part.begin(), part.end());
  }
  return file;
}

ByteView BatchReader::decrypt(const Slot& slot, std::uint64_t counter, SecretBytes& large) {
  const Item& item = *slot.item;
  if (!same_bytes(message_tag(slot.envelope->key, counter, item.digest), item.tag))
    forged("its MAC is wrong");
  cipher_.start(slot.envelope->key, counter);
  if (item.pieces.empty()) {
    cipher_.apply(item.ciphertext, plain_.data());
    return ByteView(plain_).first(item.size);
  }

  // Nothing is released before the hash of the whole is known.
  Sha256 hash;
  for (Request request = slot.request; request.piece < item.pieces.size(); ++request.piece) {
    const Bytes piece = fetch_(request);
    const std::size_t done = large.size();
    if (piece.size() != std::min(kPieceBytes, item.size - done)) forged("a piece has the wrong size");
    hash.update(piece);
    // The size is only the publisher's word until a share of the pieces has come.
    if (done >= item.size / kShareBeforeReserving) large.reserve(item.size);
    large.resize(done + piece.size());
    cipher_.apply(piece, &large[done]);
  }
  Digest digest;
  hash.finish(digest);
  if (digest != item.digest) forged("its pieces are not those that were signed");
  return large;
}

}  // namespace latcrypt::pubsub
