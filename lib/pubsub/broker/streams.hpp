#pragma once

#include <chrono>
#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>

#include "pubsub/broker/connection.hpp"

namespace latcrypt::pubsub {

/// A batch is stored within this time of each piece that it names. Pieces outlive batches by more than that.
inline constexpr std::chrono::minutes kPieceLead{110};

/// The places from `first` to before `end`.
struct Extent {
  std::uint64_t first = 0;
  std::uint64_t end = 0;
};

/// What a proxy changes in a channel. A field that is not set stays as the channel has it.
struct ChannelChanges {
  std::optional<unsigned> replicas{};
  std::optional<std::chrono::seconds> retain{};
  std::optional<std::uint64_t> max_bytes{};
};

/// Says who may report that a message is absent. A replica may lag, and a stored message can mimic its reply.
enum class Absence { from_replica, from_leader };

/// A channel's three JetStream streams. Each call is one try, and throws an outage if another may succeed.
/// Any thread may use it.
class Streams {
 public:
  explicit Streams(const Connection& connection);

  [[nodiscard]] const Names& names() const { return connection_.names(); }

  /// Creates the streams that are missing, and applies the changes to all three.
  void prepare(const ChannelChanges& changes) const;
  /// Creates the streams if there is no log.
  [[nodiscard]] Extent open_log() const;
  [[nodiscard]] Extent log_extent() const;

  /// Returns the place. For two minutes, the broker takes a second message with the same `id` for the first.
  std::uint64_t append(const std::string& subject, ByteView bytes, const std::string& id) const;

  /// Returns the first batch at or after `place` on these subjects.
  [[nodiscard]] std::optional<Packet> next_batch(std::uint64_t place, const std::string& subjects,
                                                 Absence absence) const;
  /// Returns nothing only if the stream's leader has no message at that place.
  [[nodiscard]] std::optional<Packet> read(Store store, std::uint64_t place) const;
  [[nodiscard]] std::optional<Packet> read_cursor(const std::string& subject) const;

 private:
  using Json = nlohmann::json;
  /// A direct read that gives no packet and reports no absence must be repeated with the leader.
  struct Direct {
    std::optional<Packet> packet{};
    bool says_absent = false;
  };

  [[nodiscard]] Json call(const std::string& operation, Store store, const std::string& request,
                          std::chrono::milliseconds timeout) const;
  [[nodiscard]] Json info(Store store) const;
  void configure(const std::string& operation, Store store, const Json& config) const;
  [[nodiscard]] Direct read_direct(Store store, jsDirectGetMsgOptions wanted) const;
  [[nodiscard]] std::optional<Packet> read_from_leader(Store store, std::uint64_t place) const;
  [[nodiscard]] std::optional<std::uint64_t> next_place(std::uint64_t place,
                                                        const std::string& subjects) const;
  [[nodiscard]] std::optional<Packet> found(natsStatus status, natsMsg* message) const;
  void check(const Json& reply) const;
  void throw_if_refused(int code, const std::string& description) const;

  const Connection& connection_;
  Owned<jsCtx> context_{nullptr, LIBNATS(jsCtx_Destroy)};
};

}  // namespace latcrypt::pubsub
