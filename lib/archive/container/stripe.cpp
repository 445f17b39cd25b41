#include "archive/container/stripe.hpp"

#include <algorithm>
#include <numeric>

#include "archive/container/index.hpp"
#include "archive/container/varint.hpp"

namespace latcrypt::archive {
namespace {

/// With the framing of kMaxPieces pieces and kMaxEnvelopes segments, and padding, this stays below
/// kMaxStripeBytes.
constexpr std::size_t kItemBytesPerStripe = std::size_t{4} << 20U;
/// A place below 2^18 takes three bytes, and twice a size of up to 2^22 takes four.
constexpr std::size_t kMaxFramingBytes = 7;

}  // namespace

StripeBuilder::StripeBuilder() : bytes_(kItemBytesPerStripe) {}

void StripeBuilder::begin(EnvelopeId envelope) {
  pieces_.push_back({.envelope = envelope, .offset = static_cast<std::uint32_t>(filled_)});
}

ByteView StripeBuilder::append(ByteView bytes) {
  const std::size_t count = std::min(bytes.size(), bytes_.size() - filled_);
  std::copy_n(bytes.data(), count, bytes_.data() + filled_);
  filled_ += count;
  pieces_.back().size += static_cast<std::uint32_t>(count);
  pieces_.back().continues = count < bytes.size();
  return bytes.subspan(count);
}

void StripeBuilder::drain(std::size_t envelopes, const std::function<void(EnvelopeId, ByteView)>& take) {
  // After this counting sort, ends[e] is where envelope e's places end in sorted_.
  std::vector<std::uint32_t> ends(envelopes + 1);
  for (const Piece& piece : pieces_) ++ends[piece.envelope + 1];
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  sorted_.resize(pieces_.size());
  for (std::uint32_t place = 0; place < pieces_.size(); ++place)
    sorted_[ends[pieces_[place].envelope]++] = place;

  if (const std::size_t most = filled_ + kMaxFramingBytes * pieces_.size(); content_.size() < most) {
    content_ = {};
    content_.resize(most + most / 16);
  }
  std::size_t at = 0;
  for (EnvelopeId envelope = 0; envelope < envelopes; ++envelope) {
    std::uint8_t* out = content_.data();
    for (std::uint32_t next_place = 0; at < ends[envelope]; next_place = sorted_[at++] + 1) {
      const Piece& piece = pieces_[sorted_[at]];
      out = put_varint(out, sorted_[at] - next_place);
      out = put_varint(out, 2 * piece.size + (piece.continues ? 1 : 0));
      out = std::copy_n(bytes_.data() + piece.offset, piece.size, out);
    }
    take(envelope, {content_.data(), out});
  }
  pieces_.clear();
  filled_ = 0;
}

void StripeMerger::clear() {
  places_.clear();
  filled_ = cursor_ = 0;
}

void StripeMerger::add(EnvelopeId envelope, const StoredContent& segment) {
  if (segment.size > kMaxStripeBytes - filled_) file::malformed();
  if (const std::size_t needed = filled_ + segment.size; bytes_.size() < needed) {
    bytes_.resize(needed);
  }
  const ByteSpan content = ByteSpan(bytes_).subspan(filled_, segment.size);
  segment.copy_to(content);
  filled_ += segment.size;

  std::uint64_t next_place = 0;
  for (ByteView rest = content; !rest.empty();) {
    const std::uint64_t place = next_place + take_varint(rest);
    const std::uint64_t framing = take_varint(rest);
    const std::uint64_t size = framing / 2;
    if (place >= kMaxPieces || size > rest.size()) file::malformed();
    if (places_.size() <= place) places_.resize(place + 1);
    if (places_[place].envelope != Piece::kNone) tampered();
    places_[place] = {envelope, static_cast<std::uint32_t>(rest.data() - bytes_.data()),
                      static_cast<std::uint32_t>(size), framing % 2 == 1};
    rest = rest.subspan(size);
    next_place = place + 1;
  }
}

const Piece* StripeMerger::next() {
  while (cursor_ < places_.size()) {
    const Piece& piece = places_[cursor_++];
    if (piece.envelope != Piece::kNone) return &piece;
  }
  return nullptr;
}

}  // namespace latcrypt::archive
