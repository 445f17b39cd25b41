#include "compact_files/texts.hpp"

#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "base/coins.hpp"
#include "base/declassify.hpp"
#include "compact_files/params.hpp"
#include "file/fields.hpp"

namespace latcrypt::compact::files {
namespace {

[[noreturn]] void wrong_texts() {
  throw Error(Cause::damaged, "damaged or forged: its texts are not those that its wires stand for");
}

}  // namespace

bool holds_text(const Wire& wire) {
  return wire.slot().kind == Slot::Kind::text || wire.slot().kind == Slot::Kind::tags;
}

Digest TextCoder::hash_of(std::size_t attribute, std::string_view folded) const {
  return Transcript("latcrypt compact text").add(authority_).add_number(attribute).add(folded).digest();
}

Wire TextCoder::wire_of(std::size_t attribute, std::string_view folded) const {
  const auto index = static_cast<std::uint32_t>(attribute);
  const Digest hash = hash_of(attribute, folded);
  return schema_.attributes()[attribute].type == policy::Type::tags ? Wire::tag(index, hash)
                                                                    : Wire::text(index, hash);
}

WireList TextCoder::list_of(const keypolicy::Record& record, const HolderWires& holders) const {
  const std::size_t count = record.wires.size() + record.texts.size() + holders.size();
  if (count > kMaxWires) {
    throw Error(Cause::request, "these attributes take " + std::to_string(count) +
                                    " wires, but a file may have " + std::to_string(kMaxWires) +
                                    "; give fewer tags");
  }
  std::vector<Wire> wires;
  for (std::uint32_t i = 0; i < record.wires.size(); ++i) wires.push_back(Wire::schema(i, record.wires[i]));
  for (const policy::Text& text : record.texts)
    wires.push_back(wire_of(text.attribute, policy::fold(text.text)));
  return {std::move(wires), holders};
}

Bytes TextCoder::encode(const keypolicy::Record& record) const {
  std::map<Wire, std::string_view> by_wire;
  for (const policy::Text& text : record.texts)
    by_wire.emplace(wire_of(text.attribute, policy::fold(text.text)), text.text);
  Bytes bytes;
  for (const auto& [wire, text] : by_wire) file::FieldWriter(bytes).string(bytes_of(text));
  return bytes;
}

keypolicy::Record TextCoder::decode(const WireList& list, ByteView texts) const {
  keypolicy::Record record{values_of(list), {}};
  file::FieldReader in(texts);
  for (const Wire& wire : list.attributes()) {
    if (!holds_text(wire)) continue;
    const std::size_t attribute = wire.slot().index;
    const std::string_view text = text_of(in.string());
    if (hash_of(attribute, policy::fold(text)) != wire.hash()) wrong_texts();
    // An attribute past the schema's last has been appended since.
    if (attribute < schema_.attributes().size()) {
      const policy::Type wanted =
          wire.slot().kind == Slot::Kind::tags ? policy::Type::tags : policy::Type::text;
      if (schema_.attributes()[attribute].type != wanted) wrong_texts();
    }
    record.texts.push_back({attribute, std::string(text)});
  }
  in.finish();
  std::ranges::sort(record.texts, {}, [](const policy::Text& text) {
    return std::pair(text.attribute, policy::fold(text.text));
  });
  policy::check_texts(record.texts);
  return record;
}

std::size_t most_text_bytes(const WireList& list) {
  return static_cast<std::size_t>(std::ranges::count_if(list.attributes(), holds_text)) *
         (sizeof(std::uint32_t) + policy::kMaxTextBytes);
}

void apply_text_cipher(ByteSpan texts, const Seed& seed, const Digest& authority, const WireList& list) {
  if (texts.empty()) return;
  SecretBytes stream(texts.size());
  Stream{Transcript("latcrypt compact texts").add(seed).add(authority).add(list.encoded()).seed()}.fill(
      stream);
  std::ranges::transform(texts, stream, texts.begin(), std::bit_xor<std::uint8_t>());
  // The result is a ciphertext, or attributes, which are no secret from a reader.
  declassify(texts.data(), texts.size());
}

policy::WireValues values_of(const WireList& list) {
  policy::WireValues values;
  for (const Wire& wire : list.attributes()) {
    if (wire.slot().kind != Slot::Kind::schema) break;
    if (wire.slot().index != values.size())
      throw Error(Cause::damaged, "damaged: its list of wires has a gap");
    values.push_back(static_cast<std::uint8_t>(wire.nibble()));
  }
  return values;
}

}  // namespace latcrypt::compact::files
