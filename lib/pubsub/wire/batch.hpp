#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "base/hash.hpp"

// What a publisher stores, and a subscriber is sent: messages in groups by envelope, under one signature.
namespace latcrypt::pubsub {

inline constexpr std::size_t kMaxMessageBytes = std::size_t{1} << 30U;
/// The size of each piece but the last, and of the largest message that a batch holds itself.
inline constexpr std::size_t kPieceBytes = std::size_t{512} << 10U;
/// Leaves room for headers within the broker's 1 MiB.
inline constexpr std::size_t kMaxBatchBytes = std::size_t{1000} << 10U;
/// A message's seq is its batch's place in the log times this, plus its index.
inline constexpr std::uint64_t kBatchMessages = 1000;

/// Places in the stream of pieces.
using Pieces = std::vector<std::uint64_t>;

struct Item {
  std::uint16_t index = 0;
  std::uint32_t size = 0;
  Digest tag{};
  Digest digest{};  ///< Of the ciphertext.
  /// One of these is empty.
  ByteView ciphertext{};
  Pieces pieces{};

  [[nodiscard]] std::size_t encoded_size() const;
};

/// The messages under one envelope. Of a group that is withheld there is only the hash.
struct Group {
  Digest hash{};
  Digest envelope{};
  Pieces pieces{};
  std::vector<Item> items{};

  [[nodiscard]] Digest compute_hash() const;
  /// The encoded size of a group without its items.
  static std::size_t overhead(const Pieces& pieces);
};

/// Its views point into the bytes that it was decoded from.
struct Batch {
  Digest run_key{};  ///< The publisher's Ed25519 public key.
  /// A place in the log that was taken before this batch was first sent.
  std::uint64_t after = 0;
  /// A message's counter is this plus its index.
  std::uint64_t first_counter = 0;
  std::vector<Group> groups{};
  ByteView endorsement{};  ///< A GPV signature file, or nothing.
  ByteView signature{};

  /// Throws Cause::damaged. It verifies no signature.
  static Batch decode(ByteView bytes);
  /// Withholds each group whose index `keep` refuses.
  [[nodiscard]] Bytes encode(const std::function<bool(std::size_t)>& keep) const;

  /// What the GPV key signs.
  [[nodiscard]] Bytes statement(std::string_view channel) const;
  /// What the run's key signs.
  [[nodiscard]] Digest signed_hash(ByteView statement) const;
};

Digest publisher_id(const Digest& run_key);

}  // namespace latcrypt::pubsub
