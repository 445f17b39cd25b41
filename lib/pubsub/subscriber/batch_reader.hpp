#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "latcrypt/pubsub.hpp"
#include "pubsub/lru.hpp"
#include "pubsub/wire/batch.hpp"
#include "pubsub/wire/cipher.hpp"
#include "pubsub/wire/request.hpp"

namespace latcrypt::pubsub {

/// Verifies and decrypts the batches that a subscriber is sent. It believes nothing that the proxy says but
/// their places and times.
class BatchReader {
 public:
  /// Returns the proxy's answer to a request for an envelope or a piece.
  using Fetch = std::function<Bytes(const Request&)>;
  /// Returns whether more messages are wanted.
  using Deliver = std::function<bool(const Message&)>;

  /// This is the part of a batch that the proxy sent for one reader's key.
  struct Share {
    BatchReader* reader;
    const Page::Entry* entry;
  };

  /// The arguments must outlive it.
  BatchReader(Context& context, const SecretKey& key, const ReceiveOptions& options, std::string channel,
              Fetch fetch);

  /// Delivers the batch's messages from `first_seq` on, in order. What fails a check is logged and skipped.
  void open(const Page::Entry& entry, std::uint64_t first_seq, const Deliver& deliver);
  /// Does the same for several keys' shares of one batch. A message that is in several comes once.
  static void open(std::span<const Share> shares, std::uint64_t first_seq, const Deliver& deliver);

 private:
  struct Envelope {
    Seed key;
    std::string attributes;
    bool wanted = false;
  };
  struct Slot {
    const Item* item;
    Request request;
    std::shared_ptr<const Envelope> envelope;
  };

  /// The slots point into the batch.
  struct Verified {
    Share share;
    MessageBatch batch{};
    std::string publisher{};
    std::string signer{};
    std::vector<Slot> slots{};
  };

  void prepare(Verified& verified, std::uint64_t first_seq);
  /// Returns nothing if the message fails a check, and otherwise whether more are wanted.
  std::optional<bool> pass_on(const Verified& verified, const Slot& slot, const Deliver& deliver);
  std::string verify(const MessageBatch& batch);
  std::vector<Slot> slots_of(const MessageBatch& batch, const Digest& publisher, std::uint64_t place,
                             std::uint64_t first_seq);
  std::shared_ptr<const Envelope> envelope_of(const Group& group, const Digest& publisher,
                                              const Request& request);
  [[nodiscard]] Bytes fetch_envelope(Request request) const;
  Envelope decrypt_envelope(ByteView file, const Digest& hash, const Digest& publisher);
  ByteView decrypt(const Slot& slot, std::uint64_t counter, SecretBytes& large);
  template <class Action>
  bool passes(std::uint64_t seq, std::string_view what, const Action& action) const;

  Context& context_;
  const SecretKey& key_;
  const ReceiveOptions& options_;
  Schema schema_;
  std::string channel_;
  Fetch fetch_;
  MessageCipher cipher_;
  SecretBytes plain_ = SecretBytes(kPieceBytes);
  /// The key is the publisher's id and the envelope's hash.
  Lru<std::pair<Digest, Digest>, const Envelope> envelopes_;
  /// A publisher's counters below this one would be replays.
  Lru<Digest, std::uint64_t> next_counters_;
};

}  // namespace latcrypt::pubsub
