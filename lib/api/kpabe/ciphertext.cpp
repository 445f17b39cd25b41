#include "api/kpabe/ciphertext.hpp"

#include <algorithm>
#include <array>

#include "api/kpabe/diagram.hpp"

namespace latcrypt::api::kpabe {
namespace {

constexpr std::string_view kDigits = "0123456789abcdef";
// In a whole ciphertext the other two are unknown fields, which the MAC covers.
constexpr std::array<std::string_view, 3> kRewritten = {"kind", "digest", "policy_id"};

// Built on the container's hashes, so that megabytes of wires are hashed once.
Digest digest_of(const policy::WireValues& values, const Digest& head, const Digest& body) {
  return Transcript("latcrypt kpabe ciphertext").add(values).add(head).add(body).digest();
}

/// Returns the head's hash, and leaves the body to be checked.
Digest read_sections(file::Reader& reader, Backend& backend, const math::Params& params,
                     math::Ciphertext& into) {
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

policy::WireValues read_values(const file::Value& header, const math::Params& params) {
  const std::string& text = header["wires"].text();
  if (text.size() != params.wires() || text.find_first_not_of(kDigits) != std::string::npos)
    header["wires"].refuse();
  policy::WireValues values(text.size());
  std::ranges::transform(text, values.begin(),
                         [](char digit) { return static_cast<std::uint8_t>(kDigits.find(digit)); });
  return values;
}

std::size_t body_size(const math::Params& params, bool evaluated) {
  return evaluated ? params.row_bytes() : params.wires() * params.wire_bytes();
}

Received read_lattice(file::Reader& reader, const Label& label, Backend& backend,
                      const math::Params& params) {
  math::Ciphertext lattice{
      read_values(reader.header(), params), {}, {}, label.kind == Kind::evaluated_ciphertext};
  const Digest head = read_sections(reader, backend, params, lattice);
  const Digest body = reader.check("body", lattice.body.bytes());
  const Digest digest =
      lattice.evaluated ? reader.header()["digest"].digest() : digest_of(lattice.values, head, body);
  return {std::move(lattice), digest};
}

Received read_evaluated(file::Reader& reader, Backend& backend, const math::Params& params,
                        const std::function<math::Ciphertext(math::Ciphertext&&)>& evaluate) {
  const policy::WireValues values = read_values(reader.header(), params);
  math::Ciphertext whole{values, {}, {}};
  const Digest head = read_sections(reader, backend, params, whole);
  const ByteView body = whole.body.bytes();  // Evaluation takes over the rest, and only reads this.
  Received received{};
  backend.threads().beside([&] { received.digest = digest_of(values, head, reader.check("body", body)); },
                           [&] { received.lattice = evaluate(std::move(whole)); });
  return received;
}

Digest add_whole(file::Writer& writer, const math::Ciphertext& whole, const Digest& body_hash) {
  std::string text;
  for (const std::uint8_t value : whole.values) text += kDigits[value];
  writer.header().set("wires", text);
  const Digest head = writer.add("head", whole.head.bytes());
  return digest_of(whole.values, head, writer.add_hashed("body", whole.body.bytes(), body_hash));
}

Digest digest_in(const file::Value& header) {
  const Label label = Label::read(header);
  if (label.kind == Kind::evaluated_ciphertext) return header["digest"].digest();
  const std::vector<file::Value>& sections = header["sections"].items();
  if (sections.size() != 2) header["sections"].refuse();
  return digest_of(read_values(header, read_params(label.params)), sections[0]["sha256"].digest(),
                   sections[1]["sha256"].digest());
}

void add_evaluated(file::Writer& writer, const Received& evaluated, const policy::Diagram& diagram) {
  writer.header()
      .set("kind", name_of(Kind::evaluated_ciphertext))
      .set("digest", evaluated.digest)
      .set("policy_id", policy_id(diagram));
  writer.add("head", evaluated.lattice.head.bytes());
  writer.add("body", evaluated.lattice.body.bytes());
}

Envelope envelope_of(const Seed& seed, const Digest& digest, bool evaluated) {
  return {{seed, digest}, std::span(kRewritten).first(evaluated ? kRewritten.size() : 1)};
}

}  // namespace latcrypt::api::kpabe
