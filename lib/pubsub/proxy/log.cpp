#include "pubsub/proxy/log.hpp"

#include "keypolicy/envelope.hpp"

namespace latcrypt::pubsub {
namespace {

/// Subscribers that keep up share the last few records. Older ones are cheap to read again.
constexpr std::size_t kMostRecordBytes = std::size_t{32} << 20U;
/// This bounds the work for one batch. A replay that lies further back is left to the subscribers.
constexpr int kMostLookBacks = 16;

std::size_t size_of(const LogEntry& record) {
  std::size_t bytes = record.packet.bytes().size();
  for (const Group& group : record.batch.groups) bytes += sizeof group + group.items.size() * sizeof(Item);
  return bytes;
}

}  // namespace

Packet read_piece(const Streams& streams, std::uint64_t place) {
  std::optional<Packet> piece = streams.read(Store::pieces, place);
  if (!piece || piece->bytes().size() > kPieceBytes)
    throw Error(Cause::damaged, "damaged: the broker does not have one of its pieces");
  return std::move(*piece);
}

Log::Log(const api::Engine& engine, const Streams& streams, std::size_t cache_bytes)
    : engine_(engine),
      streams_(streams),
      records_(std::min(cache_bytes / 2, kMostRecordBytes)),
      headers_(cache_bytes / 2) {}

std::shared_ptr<const LogEntry> Log::from(std::uint64_t place) {
  if (auto record = records_.find(place)) return record;
  if (place == nothing_from_) return nullptr;
  const Absence absence = place < confirmed_end_ ? Absence::from_leader : Absence::from_replica;
  std::optional<Packet> packet = streams_.next_batch(place, streams_.names().subjects(Store::log), absence);
  if (packet) return load(std::move(*packet));
  nothing_from_ = place;
  confirmed_end_ = std::min(confirmed_end_, place);
  return nullptr;
}

std::uint64_t Log::first_since(std::uint64_t time, Extent extent) const {
  while (time != 0 && extent.first < extent.end) {
    const std::uint64_t middle = extent.first + (extent.end - extent.first) / 2;
    const std::optional<Packet> packet = streams_.read(Store::log, middle);
    if (packet && packet->time() >= time) {
      extent.end = middle;
    } else {
      extent.first = middle + 1;
    }
  }
  return extent.first;
}

void Log::recheck_end() {
  confirmed_end_ = UINT64_MAX;
  expect_more();
}

void Log::forget() {
  records_.clear();
  headers_.clear();
  recheck_end();
}

std::shared_ptr<const LogEntry> Log::load(Packet packet) {
  const std::uint64_t place = packet.place();
  if (auto known = records_.find(place)) return known;
  const auto record = std::make_shared<LogEntry>(LogEntry{std::move(packet)});
  try {
    MessageBatch batch = MessageBatch::decode(record->packet.bytes());
    check_original(record->packet, batch);
    record->batch = std::move(batch);
  } catch (const Error& error) {
    warn(place, "a batch", error);
  }
  for (const Group& group : record->batch.groups) {
    auto& header = record->headers.emplace_back();
    try {
      header = header_of(group);
    } catch (const Error& error) {
      warn(place, "the messages under an envelope", error);
    }
  }
  return records_.insert(place, record, size_of(*record));
}

// A subscriber that started after the original cannot tell a replay. The log can: the original lies between
// the place that the batch names and this one, on the same subject. A copy with any change fails its
// signature, unless the change is to withhold a group.
void Log::check_original(const Packet& packet, const MessageBatch& batch) const {
  const std::string subject = streams_.names().log(publisher_id(batch.run_key));
  if (packet.subject() != subject) throw Error(Cause::damaged, "it is on another publisher's subject");
  if (std::ranges::any_of(batch.groups, [](const Group& group) { return group.items.empty(); }))
    throw Error(Cause::damaged, "it is a replay of what a proxy has sent");
  std::uint64_t seen = batch.after;
  for (int looks = 0; looks < kMostLookBacks && seen < packet.place() - 1; ++looks) {
    const std::optional<Packet> earlier = streams_.next_batch(seen + 1, subject, Absence::from_leader);
    if (!earlier) throw outage("the log has changed while it was read");
    seen = earlier->place();
    if (seen < packet.place() && std::ranges::equal(earlier->bytes(), packet.bytes()))
      throw Error(Cause::damaged, "it is a replay");
  }
}

// Failures are not kept: a forger could name a place that an honest envelope takes later.
std::shared_ptr<const EnvelopeHeader> Log::header_of(const Group& group) {
  if (auto known = headers_.find(group.pieces.front())) return known;
  const Packet piece = read_piece(streams_, group.pieces.front());
  MemorySource in(piece.bytes());
  const auto header = std::make_shared<const EnvelopeHeader>(keypolicy::read_envelope_header(in));
  return headers_.insert(group.pieces.front(), header,
                         sizeof *header + header->params.size() + header->wires.size());
}

void Log::warn(std::uint64_t place, const std::string& what, const Error& error) const {
  if (error.cause() == Cause::unavailable || error.cause() == Cause::system) throw DetailedError(error);
  engine_.log(LogLevel::warning,
              "seq " + std::to_string(place * kBatchMessages) + ": skipped " + what + ": " + error.what());
}

}  // namespace latcrypt::pubsub
