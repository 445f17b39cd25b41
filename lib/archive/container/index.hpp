#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "archive/container/writer.hpp"
#include "file/container.hpp"
#include "keypolicy/construction.hpp"

// The public index of a sealed file is spread through it, each entry just before the bytes that it lists, so
// that neither side seeks or holds all of it. formats/spec/archive.md gives the layout.
namespace latcrypt::archive {

inline constexpr std::size_t kMaxEnvelopes = 65536;
/// This bounds the segments of one stripe together, both as stored and once decompressed.
inline constexpr std::size_t kMaxStripeBytes = std::size_t{16} << 20U;
/// `eval` adds this header field, which is the only one that the index does not cover.
inline constexpr std::string_view kCutFor = "cut_for";

enum class EntryType : std::uint8_t { envelope = 1, stripe = 2, last_stripe = 3 };

struct SegmentEntry {
  EnvelopeId envelope;
  std::uint32_t size;
};

/// The header of a signed file names its signer in this field.
inline constexpr std::string_view kSigner = "signer";

/// In a signed file, the proof of a stripe lies between its entry and its segments. It is the SHA-256 of each
/// segment that the entry lists, and then a signature.
constexpr std::size_t proof_bytes(std::size_t segments) {
  return segments * sizeof(Digest) + api::kSignatureBytes;
}

/// Writes a header, and then entries. The caller writes the segments that a stripe's entry lists.
class IndexWriter {
 public:
  IndexWriter(const file::Value& header, Sink& out);

  /// An empty `envelope` stands for one that is left out of a cut.
  void add_envelope(const keypolicy::EnvelopeHeader& entry, ByteView envelope);
  void add_stripe(std::span<const SegmentEntry> segments, bool last);
  /// This hash covers the header and every entry so far.
  [[nodiscard]] const Digest& hash() const { return hash_; }

 private:
  void add(EntryType type, ByteView body);

  Sink& out_;
  Digest hash_;
};

/// Reads entries, and checks their form and their hashes. Only a segment that opens makes them authentic.
class IndexReader {
 public:
  /// Throws Cause::request if the file is of another kind.
  IndexReader(const api::Label& label, file::Reader& file);

  /// Moves past the bytes that are unread of this entry. After the last stripe it returns false.
  bool next();
  [[nodiscard]] EntryType type() const { return type_; }
  [[nodiscard]] const Digest& hash() const { return hash_; }
  /// Returns the id of the policy that the file was cut for, if it was.
  [[nodiscard]] const std::optional<Digest>& cut_for() const { return cut_for_; }
  [[nodiscard]] bool is_compressed() const { return compressed_; }

  /// Counts the envelopes so far. An envelope's entry is that of the last of them.
  [[nodiscard]] std::size_t envelopes() const { return present_.size(); }
  /// Says whether the file holds this envelope and its segments. Only a cut may lack one.
  [[nodiscard]] bool holds(EnvelopeId envelope) const { return present_[envelope]; }

  // These are for an envelope's entry.
  [[nodiscard]] keypolicy::EnvelopeHeader envelope_header() const;
  [[nodiscard]] std::size_t envelope_size() const { return envelope_size_; }
  Bytes read_envelope();

  // These are for a stripe's entry. Segments can be read only in their order.
  [[nodiscard]] const std::vector<SegmentEntry>& segments() const { return segments_; }
  ByteSpan read_segment(std::size_t position);
  /// It is empty unless the file is signed.
  [[nodiscard]] ByteView proof() const { return proof_; }

 private:
  void read_entry();
  void take_envelope();
  void take_stripe();

  const api::Label& label_;
  file::Input& in_;
  std::optional<Digest> cut_for_;
  bool compressed_;
  bool signed_;
  Digest hash_;
  EntryType type_ = EntryType::envelope;
  Bytes body_;
  std::vector<bool> present_;
  std::size_t envelope_size_ = 0;
  std::vector<SegmentEntry> segments_;
  Bytes proof_;
  /// These count from the end of the entry: where each segment starts, where all end, and how far has been
  /// read.
  std::vector<std::size_t> starts_;
  std::size_t end_ = 0;
  std::size_t passed_ = 0;
  SecretBytes segment_;
};

/// Throws Cause::damaged for a part that is not as the index says.
[[noreturn]] void tampered();

/// Runs `action` on an envelope that should serve, by the file's header and index. Any refusal is then
/// damage.
template <class Action>
auto as_listed(const Action& action) {
  try {
    return action();
  } catch (const Error& error) {
    const Cause cause = error.cause();
    if (cause == Cause::request || cause == Cause::authority || cause == Cause::denied) tampered();
    throw;
  }
}

}  // namespace latcrypt::archive
