#include "keypolicy/envelope.hpp"

#include "core/reading.hpp"
#include "keypolicy/parts.hpp"

namespace latcrypt::keypolicy {
namespace {

/// An envelope's payload is one sealed seed. This bound keeps a forger's endless payload out of memory.
constexpr std::size_t kMostPayloadBytes = 1024;

struct BytesSink final : Sink {
  void write(ByteView more) override { bytes.insert(bytes.end(), more.begin(), more.end()); }
  Bytes bytes;
};

}  // namespace

std::vector<SealedEnvelope> seal_envelopes(api::Engine& engine, const PublicKey& key,
                                           std::span<const Record> records) {
  std::vector<SealedEnvelope> envelopes;
  for (Encapsulation& made : public_part(key).encapsulate(engine, records)) {
    const Seed seed = Seed::random();
    MemorySource in(seed.bytes);
    BytesSink out;
    api::write_ciphertext(engine, made.keys, made.draft.writer, in, out, {});
    envelopes.push_back({seed, made.name, std::move(out.bytes)});
    made.draft.storage.reset();
  }
  return envelopes;
}

OpenedEnvelope open_envelope(api::Engine& engine, const SecretKey& key, ByteView file,
                             const api::DecryptFields& settings) {
  MemorySource in(file);
  return api::read_file(in, [&](const api::Label& label, file::Reader& reader) {
    label.expect(api::Role::ciphertext);
    label.expect_from(key.state().label);
    // A compressed payload could unpack to any size.
    if (const file::Value& method = reader.header()["compression"]; method.text() != "none") method.refuse();
    const Decapsulation opened = opening_part(key).decapsulate(engine, label, reader, settings);
    MemorySink seed;
    Record record = open_ciphertext(opened, reader, seed);
    return OpenedEnvelope{Seed::from(seed.bytes()), opened.name, std::move(record)};
  });
}

EnvelopeHeader read_envelope_header(Source& in) {
  return api::read_file(in, [](const api::Label& label, file::Reader& reader) {
    const Construction* construction = construction_named(label.scheme);
    if (construction == nullptr) construction = constructions().front();
    label.expect(construction->name(), api::Kind::ciphertext);
    return construction->read_envelope_header(label, reader);
  });
}

Bytes evaluate_envelope(api::Engine& engine, const Evaluator& evaluator, Source& in) {
  return api::read_file(in, [&](const api::Label& /*label*/, file::Reader& reader) {
    BytesSink out;
    evaluator.evaluate(engine, reader).writer.write(out);
    reader.finish();
    Bytes payload(kMostPayloadBytes);
    const std::size_t size = file::fill(reader.input().bytes(), payload);
    if (size == payload.size()) throw Error(Cause::damaged, "damaged: it is too long");
    out.write(ByteView(payload).first(size));
    out.bytes.shrink_to_fit();
    return std::move(out.bytes);
  });
}

void write_evaluated(api::Engine& engine, const Evaluator& evaluator, file::Reader& reader, Sink& out,
                     bool armor) {
  const Draft evaluated = evaluator.evaluate(engine, reader);
  api::rewrite_ciphertext(evaluated.writer, reader, out, armor);
}

}  // namespace latcrypt::keypolicy
