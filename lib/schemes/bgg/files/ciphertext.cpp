#include "bgg_files/ciphertext.hpp"

#include <algorithm>
#include <array>

#include "keypolicy/diagram.hpp"

namespace latcrypt::bgg::files {
namespace {

constexpr std::string_view kDigits = "0123456789abcdef";
// In a whole ciphertext the other two are unknown fields, which the MAC covers.
constexpr std::array<std::string_view, 3> kRewritten = {"kind", "digest", "policy_id"};

/// Returns the head's hash, and leaves the body to be checked.
Digest read_sections(file::Reader& reader, Backend& backend, const Params& params, Ciphertext& into) {
  const auto room_for = [&](std::string_view name, std::size_t size) {
    reader.expect(name, size);
    return backend.allocate_host(size);
  };
  into.head = room_for("head", params.head_bytes());
  const Digest head = reader.read_into("head", into.head.bytes());
  into.body = room_for("body", body_size(params, into.evaluated));
  reader.read_unchecked("body", into.body.bytes());
  return head;
}

}  // namespace

policy::WireValues read_values(const file::Value& header, const Params& params) {
  const std::string& text = header["wires"].text();
  if (text.size() != params.wires() || text.find_first_not_of(kDigits) != std::string::npos)
    header["wires"].refuse();
  policy::WireValues values(text.size());
  std::ranges::transform(text, values.begin(),
                         [](char digit) { return static_cast<std::uint8_t>(kDigits.find(digit)); });
  return values;
}

std::size_t body_size(const Params& params, bool evaluated) {
  return evaluated ? params.row_bytes() : params.wires() * params.wire_bytes();
}

// Built on the container's hashes, so that megabytes of wires are hashed once.
Digest digest_of(const policy::WireValues& values, const Digest& head, const Digest& body) {
  return Transcript("latcrypt kpabe ciphertext").add(values).add(head).add(body).digest();
}

Received read_lattice(file::Reader& reader, const api::Label& label, Backend& backend, const Params& params) {
  Ciphertext lattice{
      read_values(reader.header(), params), {}, {}, label.kind == api::Kind::evaluated_ciphertext};
  const Digest head = read_sections(reader, backend, params, lattice);
  const Digest body = reader.check("body", lattice.body.bytes());
  const Digest digest =
      lattice.evaluated ? reader.header()["digest"].digest() : digest_of(lattice.values, head, body);
  return {std::move(lattice), head, digest};
}

keypolicy::Draft read_evaluated(file::Reader& reader, Backend& backend, const Params& params,
                                const policy::Diagram& diagram,
                                const std::function<Ciphertext(Ciphertext&&)>& evaluate) {
  const policy::WireValues values = read_values(reader.header(), params);
  Ciphertext whole{values, {}, {}};
  const Digest head = read_sections(reader, backend, params, whole);
  const ByteView body = whole.body.bytes();  // Evaluation takes over the rest, and only reads this.
  Digest digest{};
  const auto evaluated = std::make_shared<Ciphertext>();
  backend.threads().beside([&] { digest = digest_of(values, head, reader.check("body", body)); },
                           [&] { *evaluated = evaluate(std::move(whole)); });

  keypolicy::Draft draft{file::Writer(reader.header()), evaluated};
  draft.writer.header()
      .set("kind", name_of(api::Kind::evaluated_ciphertext))
      .set("digest", digest)
      .set("policy_id", keypolicy::policy_id(diagram));
  draft.writer.add_hashed("head", evaluated->head.bytes(), head);
  draft.writer.add("body", evaluated->body.bytes());
  return draft;
}

keypolicy::EnvelopeHeader read_envelope_header(const api::Label& label, const file::Value& header) {
  policy::WireValues values = read_values(header, served_params(label.params));
  const std::vector<file::Value>& sections = header["sections"].items();
  if (sections.size() != 2) header["sections"].refuse();
  const Digest name = digest_of(values, sections[0]["sha256"].digest(), sections[1]["sha256"].digest());
  return {label, name, std::move(values)};
}

keypolicy::Encapsulation draft_whole(const api::Label& key, const Seed& seed, Ciphertext whole,
                                     const Digest& body_hash) {
  const auto stored = std::make_shared<const Ciphertext>(std::move(whole));
  file::Writer writer(key.as(api::Kind::ciphertext).header());
  std::string text;
  for (const std::uint8_t value : stored->values) text += kDigits[value];
  writer.header().set("wires", text);
  const Digest head = writer.add("head", stored->head.bytes());
  const Digest digest =
      digest_of(stored->values, head, writer.add_hashed("body", stored->body.bytes(), body_hash));
  return {keys_of(seed, digest, /*evaluated=*/false), digest, {std::move(writer), stored}};
}

api::CiphertextKeys keys_of(const Seed& seed, const Digest& digest, bool evaluated) {
  return {{seed, digest}, std::span(kRewritten).first(evaluated ? kRewritten.size() : 1)};
}

}  // namespace latcrypt::bgg::files
