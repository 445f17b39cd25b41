#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include "pubsub/broker/connection.hpp"

namespace latcrypt::pubsub {

/// A batch is stored within this time of each piece that it names, and pieces are kept longer by more than
/// it.
inline constexpr std::chrono::minutes kPieceLead{110};

/// The places from `first` to before `end`.
struct Extent {
  std::uint64_t first = 0;
  std::uint64_t end = 0;
};

/// Whose word is taken that nothing is there. A replica may lag, and a stored message can pose as its answer.
enum class Absence { hearsay, confirmed };

/// A channel's three JetStream streams. Each call is one try, and throws an outage if another may succeed.
/// Any thread may use it.
class Streams {
 public:
  explicit Streams(const Connection& connection);

  [[nodiscard]] const Names& names() const { return connection_.names(); }

  /// Creates those that are missing, and gives all the settings that `options` has.
  void prepare(const ProxyOptions& options) const;
  /// Creates the streams if there is no log.
  [[nodiscard]] Extent open_log() const;
  [[nodiscard]] Extent log_extent() const;

  /// Returns the place. For two minutes, the broker takes a second message with the same `id` for the first.
  std::uint64_t append(const std::string& subject, ByteView bytes, const std::string& id) const;

  /// The first batch at or after `place` on these subjects.
  [[nodiscard]] std::optional<Packet> next_batch(std::uint64_t place, const std::string& subjects,
                                                 Absence absence) const;
  /// Nothing means that the stream's leader does not have it.
  [[nodiscard]] std::optional<Packet> read(Store store, std::uint64_t place) const;
  [[nodiscard]] std::optional<Packet> read_cursor(const std::string& subject) const;

 private:
  struct Settings;
  /// With neither, the reply cannot be believed.
  struct Direct {
    std::optional<Packet> packet{};
    bool says_absent = false;
  };

  [[nodiscard]] Owned<jsStreamInfo> info(Store store) const;
  void create(Store store, const Settings& settings) const;
  void update(Store store, jsStreamConfig config, const Settings& settings) const;
  [[nodiscard]] Direct read_direct(Store store, jsDirectGetMsgOptions wanted) const;
  [[nodiscard]] std::optional<Packet> read_from_leader(Store store, std::uint64_t place) const;
  [[nodiscard]] std::optional<std::uint64_t> next_place(std::uint64_t place,
                                                        const std::string& subjects) const;
  [[nodiscard]] std::optional<Packet> found(natsStatus status, natsMsg* message) const;
  void check(natsStatus status, jsErrCode code) const;

  const Connection& connection_;
  Owned<jsCtx> context_{nullptr, jsCtx_Destroy};
};

}  // namespace latcrypt::pubsub
