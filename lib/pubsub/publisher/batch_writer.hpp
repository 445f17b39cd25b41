#pragma once

#include <chrono>
#include <map>
#include <optional>

#include "keypolicy/envelope.hpp"
#include "pubsub/broker/retry_policy.hpp"
#include "pubsub/broker/streams.hpp"
#include "pubsub/wire/batch.hpp"
#include "pubsub/wire/cipher.hpp"
#include "pubsub/wire/run_key.hpp"

namespace latcrypt::pubsub {

/// Unlike the steady clock, this one runs on while a machine sleeps, as the broker's does.
using WallClock = std::chrono::system_clock;

/// An envelope that the broker has.
struct StoredEnvelope {
  Digest hash{};
  Pieces pieces;
  Seed key;
  WallClock::time_point made;
  std::uint64_t uses = 0;
};

/// Encrypts one publisher's messages, and stores them in signed batches. A batch is sent only after the one
/// before it was acknowledged, so repeating one cannot change their order.
class BatchWriter {
 public:
  BatchWriter(Context& context, const Broker& broker, std::optional<SecretKey> signer,
              std::chrono::seconds retry_limit = std::chrono::minutes(1));

  /// `file` is a whole KP-ABE ciphertext of `seed`.
  StoredEnvelope store_envelope(const keypolicy::SealedEnvelope& sealed);

  void add(const StoredEnvelope& envelope, ByteView message);
  /// Stores a message that starts with `first_piece` and goes on for at least a byte in `rest`.
  void add_large(const StoredEnvelope& envelope, ByteView first_piece, Source& rest);
  /// A batch that it fails to store is kept, and the next call sends it first.
  void flush();

  [[nodiscard]] std::uint64_t stored() const { return stored_; }

 private:
  struct Sealed {
    Bytes bytes;
    std::uint64_t messages = 0;
    WallClock::time_point oldest_piece;
  };

  void make_room(const StoredEnvelope& envelope, std::size_t item_bytes);
  void add_item(const StoredEnvelope& envelope, Item item);
  std::uint64_t store_piece(ByteView piece);
  Bytes seal();
  void store_sealed();

  Context& context_;
  std::optional<SecretKey> signer_;
  Connection connection_;
  Streams streams_{connection_};
  RetryPolicy retry_;
  RunKey run_key_{Seed::random()};
  Digest id_ = publisher_id(run_key_.public_key());
  MessageCipher cipher_;
  std::uint64_t after_;
  std::uint64_t stored_ = 0;
  /// The broker has not acknowledged this batch yet.
  std::optional<Sealed> sealed_;

  // These fields describe the batch that is being filled.
  std::uint64_t first_counter_ = 0;
  std::uint16_t count_ = 0;
  std::size_t size_ = 0;
  WallClock::time_point oldest_piece_ = WallClock::time_point::max();
  std::map<Digest, Group> groups_;
  /// This buffer never grows past its first capacity, since the items point into it.
  Bytes ciphertexts_;
};

[[noreturn]] void refuse_long_message();

}  // namespace latcrypt::pubsub
