#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/hash.hpp"

// What a subscriber asks of the proxies, and their answers. Views point into the bytes that were decoded, and
// each decode() throws Cause::damaged.
namespace latcrypt::pubsub {

/// All that evaluation needs. Every request carries it, so any proxy can take over at any time.
struct Registration {
  ByteView params{};  ///< Canonical JSON.
  ByteView public_seed{};
  ByteView diagram{};

  [[nodiscard]] Digest id() const;
};

enum class Ask : std::uint8_t { start = 1, page, envelope, piece };

/// A field that its kind does not use is zero.
struct Request {
  Ask ask = Ask::start;
  /// start: the time from which messages are wanted. page: the first place not wanted, or 0 to follow the
  /// log.
  std::uint64_t bound = 0;
  /// In the log: where a page starts, or the batch that names an envelope or a piece.
  std::uint64_t place = 0;
  std::uint16_t group = 0;
  std::uint16_t item = 0;
  std::uint16_t piece = 0;
  /// start: the hash of a durable name, or zeros.
  Digest durable{};
  Digest authority{};
  Registration registration{};

  static Request decode(ByteView bytes);
  [[nodiscard]] Bytes encode() const;
};

/// The bound that asks for new messages only.
inline constexpr std::uint64_t kOnlyNew = UINT64_MAX;

/// `damaged` concerns one envelope or piece, `refused` the subscriber's whole run. Both carry a line of text.
enum class Status : std::uint8_t { done, again, damaged, refused };

struct Reply {
  Status status = Status::done;
  ByteView body{};

  static Reply decode(ByteView bytes);
  [[nodiscard]] Bytes encode() const;
};

/// Where a durable subscriber resumes.
struct Cursor {
  Digest registration{};
  std::uint64_t seq = 0;

  static Cursor decode(ByteView bytes);
  [[nodiscard]] Bytes encode() const;
};

/// The body for Ask::start: the places from `first` to before `end` are stored and wanted.
struct Start {
  std::uint64_t first = 0;
  std::uint64_t end = 0;
  ByteView cursor{};  ///< As it is stored, or nothing.

  static Start decode(ByteView bytes);
  [[nodiscard]] Bytes encode() const;
};

/// The body for Ask::page.
struct Page {
  struct Entry {
    std::uint64_t place = 0;
    std::uint64_t time = 0;  ///< Nanoseconds since 1970.
    ByteView batch{};
  };
  static constexpr std::size_t kEntryOverhead = 20;

  std::uint64_t next = 0;
  /// How many places before `next` the log no longer has.
  std::uint64_t expired = 0;
  std::vector<Entry> entries{};

  static Page decode(ByteView bytes);
  [[nodiscard]] Bytes encode() const;
};

}  // namespace latcrypt::pubsub
