#include "archive/container/describe.hpp"

#include "archive/container/index.hpp"
#include "core/reading.hpp"
#include "file/header.hpp"

namespace latcrypt::archive {
namespace {

file::Value attributes_of(ByteView envelope, const api::Scheme& scheme, const api::PublicKeyState& key) {
  MemorySource in(envelope);
  file::Value facts;
  as_listed([&] {
    api::read_file(in, [&](const api::Label& label, file::Reader& reader) {
      label.expect_from(key.label);
      scheme.describe(label, reader, &key, facts);
    });
  });
  return facts["attributes"];
}

}  // namespace

void describe(const api::Label& label, file::Reader& file, const api::Scheme& scheme,
              const api::PublicKeyState* key, file::Value& report) {
  IndexReader index(label, file);
  std::size_t held = 0;
  std::uint64_t envelope_bytes = 0;
  std::uint64_t content_bytes = 0;
  std::vector<file::Value> attributes;
  std::vector<std::uint64_t> part_bytes;
  while (index.next()) {
    if (index.type() == EntryType::envelope) {
      const bool is_held = index.envelope_size() > 0;
      held += is_held ? 1 : 0;
      envelope_bytes += index.envelope_size();
      part_bytes.push_back(0);
      attributes.push_back(is_held && key != nullptr ? attributes_of(index.read_envelope(), scheme, *key)
                                                     : file::Value());
      continue;
    }
    for (const SegmentEntry& segment : index.segments()) {
      if (!index.holds(segment.envelope)) continue;
      content_bytes += segment.size;
      part_bytes[segment.envelope] += segment.size;
    }
  }

  report.set("compression", index.is_compressed() ? "zstd" : "none")
      .set("envelopes", held)
      .set("envelope_bytes", envelope_bytes)
      .set("content_bytes", content_bytes);
  if (file::is_signed(file.header())) report.set("signer", file.header()[kSigner].digest());
  if (const auto& policy = index.cut_for())
    report.set("policy_id", *policy).set("envelopes_cut_out", index.envelopes() - held);
  if (key == nullptr) return;
  file::Value parts = file::Value::list();
  for (EnvelopeId id = 0; id < index.envelopes(); ++id) {
    if (index.holds(id))
      parts.push(file::Value::object({{"attributes", attributes[id]}, {"bytes", part_bytes[id]}}));
  }
  report.set("parts", std::move(parts));
}

}  // namespace latcrypt::archive
