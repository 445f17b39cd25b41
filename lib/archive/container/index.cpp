#include "archive/container/index.hpp"

#include <array>

#include "archive/container/segment.hpp"
#include "file/fields.hpp"
#include "file/header.hpp"

namespace latcrypt::archive {
namespace {

constexpr std::size_t kMaxEntryBytes = std::size_t{1} << 20U;
/// The largest schema gives an envelope of 120 MB.
constexpr std::size_t kMaxEnvelopeBytes = std::size_t{1} << 28U;

Digest first_hash(file::Value header) {
  header.erase(kCutFor).erase("sections");
  return Transcript("latcrypt archive header").add(header.canonical()).digest();
}

Digest next_hash(const Digest& previous, EntryType type, ByteView body) {
  return Transcript("latcrypt archive index")
      .add(previous)
      .add_number(static_cast<std::uint8_t>(type))
      .add(body)
      .digest();
}

template <class Number>
Number read_number(file::Input& in) {
  std::array<std::uint8_t, sizeof(Number)> bytes{};
  in.read_exactly(bytes);
  return file::FieldReader(bytes).number<Number>();
}

const file::Value& checked_header(const api::Label& label, const file::Reader& file) {
  if (role_of(label.kind) != api::Role::archive) throw label.unwanted("a sealed table or folder");
  file.finish();
  if (keypolicy::construction_named(label.scheme) == nullptr)
    file::needs_newer_release("sealed files of the scheme \"" + label.scheme + "\"");
  const std::string& method = file.header()["compression"].text();
  if (method != "zstd" && method != "none") file::needs_newer_release("the compression \"" + method + "\"");
  return file.header();
}

}  // namespace

void tampered() {
  throw Error(Cause::damaged, "damaged or forged: a part of it was changed, removed or moved");
}

IndexWriter::IndexWriter(const file::Value& header, Sink& out) : out_(out), hash_(first_hash(header)) {
  file::Writer(header).write(out);
}

void IndexWriter::add_envelope(const keypolicy::EnvelopeHeader& entry, ByteView envelope) {
  Bytes fields;
  file::FieldWriter(fields).raw(entry.name).raw(entry.wires);
  add(EntryType::envelope, fields);
  fields.clear();
  file::FieldWriter(fields).number(static_cast<std::uint32_t>(envelope.size()));
  out_.write(fields);
  out_.write(envelope);
}

void IndexWriter::add_stripe(std::span<const SegmentEntry> segments, bool last) {
  Bytes body;
  for (const SegmentEntry& segment : segments)
    file::FieldWriter(body).number(segment.envelope).number(segment.size);
  add(last ? EntryType::last_stripe : EntryType::stripe, body);
}

void IndexWriter::add(EntryType type, ByteView body) {
  hash_ = next_hash(hash_, type, body);
  Bytes entry;
  file::FieldWriter(entry).number(static_cast<std::uint8_t>(type)).string(body).raw(hash_);
  out_.write(entry);
}

IndexReader::IndexReader(const api::Label& label, file::Reader& file)
    : label_(label),
      in_(file.input()),
      compressed_(checked_header(label, file)["compression"].text() == "zstd"),
      signed_(file::is_signed(file.header())),
      hash_(first_hash(file.header())) {
  if (file.header().has(kCutFor)) cut_for_ = file.header()[kCutFor].digest();
}

bool IndexReader::next() {
  in_.bytes().discard(end_ - passed_);
  end_ = passed_ = 0;
  if (type_ == EntryType::last_stripe) {
    in_.expect_end();
    return false;
  }
  read_entry();
  if (type_ == EntryType::envelope) {
    take_envelope();
  } else {
    take_stripe();
  }
  return true;
}

void IndexReader::read_entry() {
  type_ = static_cast<EntryType>(read_number<std::uint8_t>(in_));
  const auto size = read_number<std::uint32_t>(in_);
  if (type_ < EntryType::envelope || type_ > EntryType::last_stripe || size > kMaxEntryBytes) tampered();
  body_.resize(size);
  in_.read_exactly(body_);
  Digest stated{};
  in_.read_exactly(stated);
  hash_ = next_hash(hash_, type_, body_);
  if (stated != hash_) tampered();
}

void IndexReader::take_envelope() {
  if (body_.size() < sizeof(Digest) || present_.size() == kMaxEnvelopes) file::malformed();
  end_ = envelope_size_ = read_number<std::uint32_t>(in_);
  if (envelope_size_ > kMaxEnvelopeBytes || (envelope_size_ == 0 && !cut_for_)) tampered();
  present_.push_back(envelope_size_ > 0);
}

void IndexReader::take_stripe() {
  segments_.clear();
  starts_.clear();
  std::size_t listed = 0;
  for (file::FieldReader fields(body_); !fields.at_end();) {
    const SegmentEntry segment{fields.number<EnvelopeId>(), fields.number<std::uint32_t>()};
    const bool in_order = segments_.empty() || segments_.back().envelope < segment.envelope;
    listed += segment.size;
    if (!in_order || segment.envelope >= envelopes() || segment.size < kMinSegmentBytes ||
        listed > kMaxStripeBytes) {
      file::malformed();
    }
    segments_.push_back(segment);
    starts_.push_back(end_);
    if (holds(segment.envelope)) end_ += segment.size;
  }
  // Each envelope's readers need a segment in the last stripe, to learn that the index is whole.
  if (segments_.empty() || (type_ == EntryType::last_stripe && segments_.size() != envelopes()))
    file::malformed();
  proof_.resize(signed_ ? proof_bytes(segments_.size()) : 0);
  in_.read_exactly(proof_);
}

keypolicy::EnvelopeHeader IndexReader::envelope_header() const {
  file::FieldReader fields(body_);
  const Digest name = fields.digest();
  const ByteView wires = fields.rest();
  return {label_, name, {wires.begin(), wires.end()}};
}

Bytes IndexReader::read_envelope() {
  in_.expect_more(envelope_size_);
  Bytes envelope(envelope_size_);
  in_.read_exactly(envelope);
  passed_ = end_;
  return envelope;
}

ByteSpan IndexReader::read_segment(std::size_t position) {
  const std::size_t size = segments_[position].size;
  in_.bytes().discard(starts_[position] - passed_);
  if (segment_.size() < size) {
    in_.expect_more(size);
    segment_ = {};
    segment_.resize(size);
  }
  const ByteSpan segment = ByteSpan(segment_).first(size);
  in_.read_exactly(segment);
  passed_ = starts_[position] + size;
  return segment;
}

}  // namespace latcrypt::archive
