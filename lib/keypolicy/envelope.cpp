#include "keypolicy/envelope.hpp"

#include <algorithm>

#include "core/reading.hpp"
#include "keypolicy/parts.hpp"

namespace latcrypt::keypolicy {
namespace {

/// Appends to bytes that the caller owns.
struct AppendingSink final : Sink {
  explicit AppendingSink(SecretBytes& into) : bytes(into) {}

  void write(ByteView more) override {
    bytes.resize(bytes.size() + more.size());
    std::ranges::copy(more, ByteSpan(bytes).last(more.size()).begin());
  }
  SecretBytes& bytes;
};

}  // namespace

SealedEnvelope seal_envelope(api::Engine& engine, const PublicKey& key, const Record& record) {
  Encapsulation made = public_part(key).encapsulate(engine, record);
  SealedEnvelope envelope{Seed::random(), made.name, {}};
  MemorySource in(envelope.seed.bytes);
  AppendingSink out(envelope.file);
  api::write_ciphertext(engine, made.keys, made.draft.writer, in, out, {});
  return envelope;
}

OpenedEnvelope open_envelope(api::Engine& engine, const SecretKey& key, ByteView file,
                             const api::DecryptFields& settings) {
  MemorySource in(file);
  return api::read_file(in, [&](const api::Label& label, file::Reader& reader) {
    label.expect(api::Role::ciphertext);
    label.expect_from(key.state().label);
    // A compressed payload could unpack to any size.
    if (const file::Value& method = reader.header()["compression"]; method.text() != "none") method.refuse();
    const Decapsulation opened = user_part(key).decapsulate(engine, label, reader, settings);
    MemorySink seed;
    api::open_ciphertext(opened.keys, opened.valid, reader, seed);
    return OpenedEnvelope{Seed::from(seed.bytes()), opened.name, opened.record()};
  });
}

Address read_address(Source& in) {
  return api::read_file(in, [](const api::Label& label, file::Reader& reader) {
    const Construction* construction = construction_named(label.scheme);
    if (construction == nullptr) construction = constructions().front();
    label.expect(construction->name(), api::Kind::ciphertext);
    return construction->read_address(label, reader);
  });
}

void write_evaluated(api::Engine& engine, const Evaluator& evaluator, file::Reader& reader, Sink& out,
                     bool armor) {
  const Draft evaluated = evaluator.evaluate(engine, reader);
  api::rewrite_ciphertext(evaluated.writer, reader, out, armor);
}

}  // namespace latcrypt::keypolicy
