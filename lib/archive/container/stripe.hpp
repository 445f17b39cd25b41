#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "archive/container/segment.hpp"
#include "archive/container/writer.hpp"

// A stripe is a run of consecutive items, stored as one segment for each envelope among them. It is the most
// that either side holds in memory. An item that does not fit goes on in the next stripe.
namespace latcrypt::archive {

inline constexpr std::size_t kMaxPieces = std::size_t{1} << 18U;

/// A piece is what one stripe holds of one item.
struct Piece {
  static constexpr EnvelopeId kNone = UINT32_MAX;

  EnvelopeId envelope = kNone;
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
  bool continues = false;
};

/// Collects pieces in their order, and then sorts them by envelope.
class StripeBuilder {
 public:
  StripeBuilder();

  [[nodiscard]] bool is_full() const { return filled_ == bytes_.size() || pieces_.size() == kMaxPieces; }
  void begin(EnvelopeId envelope);
  /// Adds to the last piece, and returns the bytes that did not fit. That piece then continues.
  ByteView append(ByteView bytes);

  /// Passes on the content for each of so many envelopes in turn, which may be empty, and starts afresh.
  void drain(std::size_t envelopes, const std::function<void(EnvelopeId, ByteView)>& take);

 private:
  SecretBytes bytes_;
  std::size_t filled_ = 0;
  std::vector<Piece> pieces_;
  std::vector<std::uint32_t> sorted_;
  SecretBytes content_;
};

/// Puts the pieces of the segments that a reader has opened back in their order.
class StripeMerger {
 public:
  void clear();
  /// Throws Cause::damaged if the content is malformed, or claims another's place.
  void add(EnvelopeId envelope, const StoredContent& segment);

  /// Returns the next piece, or null. It lasts until the next call of add() or clear().
  const Piece* next();
  [[nodiscard]] ByteView bytes(const Piece& piece) const {
    return {bytes_.data() + piece.offset, piece.size};
  }

 private:
  SecretBytes bytes_;
  std::size_t filled_ = 0;
  /// The places of the pieces that the reader cannot see stay empty.
  std::vector<Piece> places_;
  std::size_t cursor_ = 0;
};

}  // namespace latcrypt::archive
