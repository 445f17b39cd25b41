#include "archive/container/segment.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "archive/container/index.hpp"
#include "base/declassify.hpp"
#include "file/fields.hpp"
#include "file/gcm.hpp"
#include "file/zstd.hpp"

namespace latcrypt::archive {
namespace {

constexpr std::size_t kCommitmentBytes = sizeof(Digest);
constexpr std::size_t kOverheadBytes = kCommitmentBytes + file::Gcm::kTagSize;
/// The content's size and its stored size come first.
using Sizes = std::array<std::uint32_t, 2>;

Transcript derivation(std::string_view purpose, const SegmentPlace& place) {
  Transcript transcript(purpose);
  transcript.add(place.seed).add_number(place.envelope).add(place.index);
  return transcript;
}

// Each key seals one segment, so the nonce can be zero.
file::Gcm cipher_at(const SegmentPlace& place) {
  return file::Gcm(derivation("latcrypt segment key", place).seed());
}

// GCM alone would let a writer make one segment that opens differently under two seeds. The commitment is
// part of the ciphertext, and so is public.
Digest commitment_at(const SegmentPlace& place) {
  return declassified(derivation("latcrypt segment commitment", place).digest());
}

}  // namespace

std::size_t padme(std::size_t length) {
  if (length < 2) return length;
  const std::size_t exponent = std::bit_width(length) - 1;
  const std::size_t mask = (std::size_t{1} << (exponent - std::bit_width(exponent))) - 1;
  return (length + mask) & ~mask;
}

std::size_t draft_segment(ByteView content, bool compress, SecretBytes& out, std::size_t at) {
  Bytes frame = compress && !content.empty() ? file::compress(content) : Bytes();
  const ByteView stored = !frame.empty() && frame.size() < content.size() ? frame : content;
  const std::size_t size = std::max(kMinSegmentBytes, kOverheadBytes + padme(sizeof(Sizes) + stored.size()));
  if (out.size() < at + size) out.resize(at + size);

  const Sizes sizes = {static_cast<std::uint32_t>(content.size()), static_cast<std::uint32_t>(stored.size())};
  std::uint8_t* const plain = &out[at + kCommitmentBytes];
  std::memcpy(plain, sizes.data(), sizeof sizes);
  std::fill(std::copy(stored.begin(), stored.end(), plain + sizeof sizes), out.data() + at + size, 0);
  wipe(frame.data(), frame.size());
  return size;
}

void seal_segment(const SegmentPlace& place, ByteSpan segment) {
  std::ranges::copy(commitment_at(place), segment.begin());
  const ByteSpan sealed = segment.subspan(kCommitmentBytes);
  cipher_at(place).seal({}, {}, sealed.first(segment.size() - kOverheadBytes), sealed);
}

StoredContent open_segment(const SegmentPlace& place, ByteSpan segment) {
  const ByteSpan sealed = segment.subspan(kCommitmentBytes);
  const ByteSpan plain = sealed.first(segment.size() - kOverheadBytes);
  if (!same_bytes(commitment_at(place), segment.first(kCommitmentBytes)) ||
      !cipher_at(place).open({}, {}, sealed, plain)) {
    tampered();
  }
  file::FieldReader fields(plain);
  const auto size = fields.number<std::uint32_t>();
  return {fields.string(), size};
}

void StoredContent::copy_to(ByteSpan content) const {
  if (is_compressed()) return file::decompress(stored, content);
  std::copy(stored.begin(), stored.end(), content.begin());
}

}  // namespace latcrypt::archive
