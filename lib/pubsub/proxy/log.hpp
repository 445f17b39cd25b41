#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/engine.hpp"
#include "keypolicy/construction.hpp"
#include "pubsub/broker/streams.hpp"
#include "pubsub/lru.hpp"
#include "pubsub/wire/batch.hpp"

namespace latcrypt::pubsub {

using keypolicy::EnvelopeHeader;

/// One place in the log. If it holds no batch that can be passed on, it has no groups.
struct LogEntry {
  Packet packet;
  MessageBatch batch{};
  /// Each group has an entry, which is null if its envelope cannot be read.
  std::vector<std::shared_ptr<const EnvelopeHeader>> headers{};
};

/// A proxy's view of the log. Each record is read and checked once for all the subscribers that are near it.
class Log {
 public:
  Log(const api::Engine& engine, const Streams& streams, std::size_t cache_bytes);

  /// Returns the first record at or after `place`, or null if none is seen there yet.
  std::shared_ptr<const LogEntry> from(std::uint64_t place);
  /// Returns the first place in `extent` that was stored at or after `time`, or its end.
  std::uint64_t first_since(std::uint64_t time, Extent extent) const;

  /// Makes from() look for new records again.
  void expect_more() { nothing_from_ = UINT64_MAX; }
  /// Also makes from() ask the stream's leader the next time that it finds no record.
  void recheck_end();
  /// Empties the caches. A broker that has restarted may have lost records, and reused their places.
  void forget();

 private:
  std::shared_ptr<const LogEntry> load(Packet packet);
  void check_original(const Packet& packet, const MessageBatch& batch) const;
  std::shared_ptr<const EnvelopeHeader> header_of(const Group& group);
  void warn(std::uint64_t place, const std::string& what, const Error& error) const;

  const api::Engine& engine_;
  const Streams& streams_;
  Lru<std::uint64_t, const LogEntry> records_;
  Lru<std::uint64_t, const EnvelopeHeader> headers_;
  std::uint64_t nothing_from_ = UINT64_MAX;
  /// Since the last recheck_end(), the leader has said that the log ends before this place.
  std::uint64_t confirmed_end_ = UINT64_MAX;
};

/// Throws Cause::damaged if the broker does not have it.
Packet read_piece(const Streams& streams, std::uint64_t place);

}  // namespace latcrypt::pubsub
