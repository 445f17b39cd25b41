#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/hash.hpp"

// A subscriber sends requests, and a proxy replies. Views point into the bytes that were decoded, and each
// decode() throws Cause::damaged.
namespace latcrypt::pubsub {

/// A registration holds all that evaluation needs. Every request carries it, so any proxy can take over.
struct Registration {
  ByteView params{};  ///< Canonical JSON.
  ByteView public_seed{};
  ByteView policy{};
  /// The first key-policy scheme goes unnamed, so that every release of the proxy serves it.
  ByteView scheme{};

  [[nodiscard]] Digest id() const;
};

enum class RequestKind : std::uint8_t { start = 1, page, envelope, piece };

/// A field that its kind does not use is zero.
struct Request {
  RequestKind kind = RequestKind::start;
  /// A start gives the time from which messages are wanted. A page gives the first place that is not wanted,
  /// or 0 to follow the log.
  std::uint64_t bound = 0;
  /// A page starts at this place in the log. An envelope or a piece is named by the batch that is there.
  std::uint64_t place = 0;
  std::uint16_t group = 0;
  std::uint16_t item = 0;
  std::uint16_t piece = 0;
  /// A start gives the hash of a durable name, or zeros.
  Digest durable{};
  Digest authority{};
  Registration registration{};

  static Request decode(ByteView bytes);
  [[nodiscard]] Bytes encode() const;
};

/// A start with this bound asks for new messages only.
inline constexpr std::uint64_t kOnlyNew = UINT64_MAX;
/// A request for a page with this `group` allows the reply Status::other_authority.
inline constexpr std::uint16_t kReportAuthority = 1;

/// `damaged` concerns one envelope or piece, `refused` the subscriber's whole run. Both carry a line of text.
/// `other_authority` is `done` for a page that passed no envelope of the request's authority.
enum class Status : std::uint8_t { done, again, damaged, refused, other_authority };

struct Reply {
  Status status = Status::done;
  ByteView body{};

  static Reply decode(ByteView bytes);
  [[nodiscard]] Bytes encode() const;
};

/// A cursor says where a durable subscriber resumes.
struct Cursor {
  Digest registration{};
  std::uint64_t seq = 0;

  static Cursor decode(ByteView bytes);
  [[nodiscard]] Bytes encode() const;
};

/// The body for RequestKind::start: the places from `first` to before `end` are stored and wanted.
struct Start {
  std::uint64_t first = 0;
  std::uint64_t end = 0;
  ByteView cursor{};  ///< The stored cursor's bytes, if there is one.

  static Start decode(ByteView bytes);
  [[nodiscard]] Bytes encode() const;
};

/// The body for RequestKind::page.
struct Page {
  struct Entry {
    std::uint64_t place = 0;
    std::uint64_t time = 0;  ///< Nanoseconds since 1970.
    ByteView batch{};
  };
  static constexpr std::size_t kEntryOverhead = 20;

  std::uint64_t next = 0;
  /// The log no longer has this many of the places before `next`.
  std::uint64_t expired = 0;
  std::vector<Entry> entries{};

  static Page decode(ByteView bytes);
  [[nodiscard]] Bytes encode() const;
};

}  // namespace latcrypt::pubsub
