#include "compact_files/ciphertext.hpp"

#include <algorithm>
#include <array>

#include "compact_files/params.hpp"
#include "compact_files/texts.hpp"
#include "core/trapdoor_keys.hpp"

namespace latcrypt::compact::files {
namespace {

constexpr std::size_t kLongestWireEncoding = 37;
constexpr std::array<std::string_view, 1> kRewritten = {"kind"};

/// The sections that eval keeps come first, in this order.
enum Position : std::size_t { kList, kHead, kTexts };

Digest hash_in(const file::Value& header, Position position) {
  const std::vector<file::Value>& sections = header["sections"].items();
  if (sections.size() <= position) header["sections"].refuse();
  return sections[position]["sha256"].digest();
}

Bytes bitmap_of(const Sent& sent) {
  Bytes bitmap((sent.size() + 7) / 8);
  for (std::size_t i = 0; i < sent.size(); ++i)
    bitmap[i / 8] |= static_cast<std::uint8_t>(sent[i] ? 1U << (i % 8) : 0U);
  return bitmap;
}

Sent read_sent(file::Reader& reader, std::size_t count) {
  const Bytes bitmap = reader.read("sent", (count + 7) / 8);
  Sent sent(count);
  for (std::size_t i = 0; i < count; ++i) sent[i] = (bitmap[i / 8] >> (i % 8) & 1U) != 0;
  if (bitmap_of(sent) != bitmap)
    throw Error(Cause::damaged, "damaged: it claims wires that its list does not have");
  return sent;
}

}  // namespace

WireList read_list(file::Reader& reader) {
  WireList list = WireList::decode(api::read_up_to(reader, "list", kMaxWires * kLongestWireEncoding));
  if (list.size() > kMaxWires) throw Error(Cause::damaged, "damaged: it has too many wires");
  values_of(list);
  return list;
}

Sections read_up_to_wires(WireList list, file::Reader& reader, const Params& params, bool evaluated) {
  Sections sections{std::move(list)};
  sections.head = reader.read("head", params.head_bytes());
  sections.texts = api::read_up_to(reader, "texts", most_text_bytes(sections.list));
  sections.sent = evaluated ? read_sent(reader, sections.list.size()) : sections.list.all();
  return sections;
}

std::size_t expect_wires(const Sections& sections, const file::Reader& reader, const Params& params) {
  const std::size_t size =
      static_cast<std::size_t>(std::count(sections.sent.begin(), sections.sent.end(), true)) *
      params.wire_bytes();
  reader.expect("wires", size);
  return size;
}

void read_wires(Sections& sections, file::Reader& reader, Backend& backend, const Params& params) {
  sections.wires = backend.allocate_host(expect_wires(sections, reader, params));
  reader.read_unhashed("wires", sections.wires.bytes());
}

keypolicy::Draft draft_of(file::Value header, const std::shared_ptr<const Sections>& sections,
                          bool evaluated) {
  file::Writer writer(std::move(
      header.set("kind", name_of(evaluated ? api::Kind::evaluated_ciphertext : api::Kind::ciphertext))));
  writer.add("list", sections->list.encoded());
  writer.add("head", sections->head);
  writer.add("texts", sections->texts);
  if (evaluated) writer.add_copy("sent", bitmap_of(sections->sent));
  // A reader encrypts again and compares every byte of the wires, so they need no hash.
  writer.add_unhashed("wires", sections->wires.bytes());
  return {std::move(writer), sections};
}

Digest name_in(const file::Value& header) {
  return Transcript("latcrypt compact ciphertext")
      .add(hash_in(header, kList))
      .add(hash_in(header, kHead))
      .add(hash_in(header, kTexts))
      .digest();
}

api::CiphertextKeys keys_of(const Seed& seed, const file::Value& header) {
  const Digest binding = Transcript("latcrypt compact binding")
                             .add(hash_in(header, kList))
                             .add(hash_in(header, kTexts))
                             .digest();
  return {{seed, binding}, kRewritten};
}

}  // namespace latcrypt::compact::files
