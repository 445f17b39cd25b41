#pragma once

#include <cstddef>
#include <cstdint>

#include "base/hash.hpp"
#include "base/secret.hpp"

// A segment holds what one envelope has of one stripe: a commitment to its key, and then its padded content
// under AES-256-GCM.
namespace latcrypt::archive {

inline constexpr std::size_t kMinSegmentBytes = 112;

/// A segment's keys depend on all of these, so it opens only in its own place in its own file.
struct SegmentPlace {
  const Seed& seed;
  std::uint32_t envelope;
  /// This is the index's hash, up to and including the entry of the segment's stripe.
  const Digest& index;
};

/// Rounds a length up so that it shows only about log log n bits (Nikitin et al. 2019, "Padmé").
std::size_t padme(std::size_t length);

/// Writes a segment that is still to be sealed at `out[at]`, which grows as needed. Returns its size.
std::size_t draft_segment(ByteView content, bool compress, SecretBytes& out, std::size_t at);
/// Seals such a draft in place.
void seal_segment(const SegmentPlace& place, ByteSpan segment);

/// The content of a segment that has been authenticated, as it is stored.
struct StoredContent {
  ByteView stored;
  std::size_t size;

  [[nodiscard]] bool is_compressed() const { return stored.size() != size; }
  /// `content` has `size` bytes. Throws Cause::damaged.
  void copy_to(ByteSpan content) const;
};

/// Decrypts in place, and returns a view into `segment`. Throws Cause::damaged.
StoredContent open_segment(const SegmentPlace& place, ByteSpan segment);

}  // namespace latcrypt::archive
