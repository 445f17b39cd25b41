#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/engine.hpp"
#include "policy/diagram.hpp"
#include "pubsub/broker/streams.hpp"
#include "pubsub/lru.hpp"
#include "pubsub/wire/batch.hpp"

namespace latcrypt::pubsub {

/// What an envelope's header says about whom it is for.
struct Address {
  Digest authority{};
  policy::WireValues values;
};

/// One place in the log. If it holds no batch that can be passed on, it has no groups.
struct Record {
  Packet packet;
  Batch batch{};
  /// For each group; null if its envelope cannot be read.
  std::vector<std::shared_ptr<const Address>> addresses{};
};

/// A proxy's view of the log. Each record is read and checked once for all the subscribers that are near it.
class Log {
 public:
  Log(const api::Engine& engine, const Streams& streams, std::size_t cache_bytes);

  /// The first record at or after `place`, or null if none is seen there yet.
  std::shared_ptr<const Record> from(std::uint64_t place);
  /// The first place in `extent` that was stored at or after `time`, or its end.
  std::uint64_t first_since(std::uint64_t time, Extent extent) const;

  /// Has from() look for new records again.
  void expect_more() { nothing_from_ = UINT64_MAX; }
  /// The same, and the next time that it finds none, it asks the stream's leader.
  void doubt_end();
  /// For when the broker may have lost records, and given their places to others.
  void forget();

 private:
  std::shared_ptr<const Record> load(Packet packet);
  void check_original(const Packet& packet, const Batch& batch) const;
  std::shared_ptr<const Address> address_of(const Group& group);
  void warn(std::uint64_t place, const std::string& what, const Error& error) const;

  const api::Engine& engine_;
  const Streams& streams_;
  Lru<std::uint64_t, const Record> records_;
  Lru<std::uint64_t, const Address> addresses_;
  std::uint64_t nothing_from_ = UINT64_MAX;
  /// Since the last doubt_end(), the leader has said that the log ends before this place.
  std::uint64_t confirmed_end_ = UINT64_MAX;
};

/// Throws Cause::damaged if the broker does not have it.
Packet read_piece(const Streams& streams, std::uint64_t place);

}  // namespace latcrypt::pubsub
