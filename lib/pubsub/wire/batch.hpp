#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "base/hash.hpp"

// A publisher stores batches, and a subscriber is sent them. A batch groups its messages by envelope.
namespace latcrypt::pubsub {

inline constexpr std::size_t kMaxMessageBytes = std::size_t{1} << 30U;
/// The size of each piece but the last, and of the largest message that a batch holds itself.
inline constexpr std::size_t kPieceBytes = std::size_t{512} << 10U;
/// This limit leaves room for headers within the broker's 1 MiB.
inline constexpr std::size_t kMaxBatchBytes = std::size_t{1000} << 10U;
/// A message's seq is its batch's place in the log times this, plus its index.
inline constexpr std::uint64_t kBatchMessages = 1000;
/// No stream has a later place: its seq would overflow, and libnats would send 2^63 as a negative number.
inline constexpr std::uint64_t kMaxPlace = UINT64_MAX / kBatchMessages - 1;

/// Places in the stream of pieces.
using Pieces = std::vector<std::uint64_t>;

struct Item {
  std::uint16_t index = 0;
  std::uint32_t size = 0;
  Digest tag{};
  Digest digest{};  ///< The ciphertext's SHA-256.
  /// A short message is held in `ciphertext`, and a long one in `pieces`.
  ByteView ciphertext{};
  Pieces pieces{};

  [[nodiscard]] std::size_t encoded_size() const;
};

/// The messages under one envelope. A group that the proxy withholds has only its hash.
struct Group {
  Digest hash{};
  Digest envelope{};
  Pieces pieces{};
  std::vector<Item> items{};

  [[nodiscard]] Digest compute_hash() const;
  /// The encoded size of a group without its items.
  static std::size_t overhead(const Pieces& pieces);
};

/// Messages under one signature. The views point into the bytes that the batch was decoded from.
struct MessageBatch {
  Digest run_key{};  ///< The publisher's Ed25519 public key.
  /// A place in the log that was taken before this batch was first sent.
  std::uint64_t after = 0;
  /// A message's counter is this plus its index.
  std::uint64_t first_counter = 0;
  std::vector<Group> groups{};
  ByteView endorsement{};  ///< A GPV signature file, or nothing.
  ByteView signature{};

  /// Throws Cause::damaged. It verifies no signature.
  static MessageBatch decode(ByteView bytes);
  /// Withholds each group whose index `keep` refuses.
  [[nodiscard]] Bytes encode(const std::function<bool(std::size_t)>& keep) const;

  /// The GPV key signs this statement.
  [[nodiscard]] Bytes statement(std::string_view channel) const;
  /// The run's key signs this hash.
  [[nodiscard]] Digest signed_hash(ByteView statement) const;
};

Digest publisher_id(const Digest& run_key);

}  // namespace latcrypt::pubsub
