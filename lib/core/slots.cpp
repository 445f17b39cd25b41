#include "core/slots.hpp"

#include <algorithm>
#include <numeric>
#include <string>

namespace latcrypt::api {
namespace {

// This many sections fit in a header with room to spare. Past that, a section holds several slots.
constexpr std::size_t kMaxSections = 256;
// The header, which comes first, has the hash of each section. Sections past this many bytes are computed
// twice, so that they need not be kept.
constexpr std::size_t kKeptBytes = std::size_t{32} << 20U;

struct Section {
  std::string name;
  std::size_t first;
  std::span<const std::size_t> slot_bytes;

  [[nodiscard]] std::size_t offset(std::size_t slots) const {
    return std::reduce(slot_bytes.data(), slot_bytes.data() + slots, std::size_t{0});
  }
  [[nodiscard]] std::size_t size() const { return offset(slot_bytes.size()); }
  [[nodiscard]] ByteSpan slot(ByteSpan content, std::size_t i) const {
    return content.subspan(offset(i), slot_bytes[i]);
  }
};

std::vector<Section> sections_of(const Readers& readers) {
  const std::size_t count = readers.slot_bytes.size();
  const std::size_t each = (count + kMaxSections - 1) / kMaxSections;
  std::vector<Section> sections;
  for (std::size_t first = 0; first < count; first += each) {
    sections.push_back({"slots-" + std::to_string(sections.size()), first,
                        std::span(readers.slot_bytes).subspan(first, std::min(each, count - first))});
  }
  return sections;
}

// The caller adds the hash of each section.
Transcript binding_of(const Readers& readers) {
  Transcript binding("latcrypt slots");
  binding.add(readers.encoded);
  return binding;
}

// Gives each section to check(section, content), which returns its hash. Returns the binding.
template <class Check>
Digest read_slots(const Readers& readers, file::Reader& reader, const Check& check) {
  Transcript binding = binding_of(readers);
  Bytes content;
  for (const Section& section : sections_of(readers)) {
    reader.expect(section.name, section.size());
    content.resize(section.size());
    reader.read_unchecked(section.name, content);
    binding.add(check(section, content));
  }
  return binding.digest();
}

}  // namespace

void encrypt_slots(Engine& engine, Backend& backend, const Label& key, const Readers& readers,
                   const FillSlot& fill, Source& in, Sink& out, const EncryptSettings& settings) {
  const Seed seed = Seed::random();
  const std::vector<Section> sections = sections_of(readers);
  const auto make = [&](const Section& section, ByteSpan content, const OnWritten& written) {
    engine.progress({"encapsulating", section.first, readers.slot_bytes.size()});
    backend.threads().for_each(section.slot_bytes.size(), [&](std::size_t i) {
      fill(section.first + i, seed, section.slot(content, i), written);
    });
  };

  file::Writer writer(key.as(Kind::ciphertext).header());
  writer.add(readers.section, readers.encoded);
  Transcript binding = binding_of(readers);
  std::vector<Buffer> kept;
  Buffer latest;
  std::size_t total = 0;
  for (const Section& section : sections) {
    total += section.size();
    if (total <= kKeptBytes || kept.empty()) {
      const ByteSpan content = kept.emplace_back(backend.allocate_host(section.size())).bytes();
      TrailingHash hash(content);
      make(section, content, hash.listener());
      binding.add(writer.add_hashed(section.name, content, hash.finish()));
      continue;
    }
    binding.add(writer.add_remade(section.name, [&] {
      latest = Buffer();
      latest = backend.allocate_host(section.size());
      make(section, latest.bytes(), [](ByteView) {});
      return ByteView(latest.bytes());
    }));
  }
  write_ciphertext(engine, {{seed, binding.digest()}, {}, readers.audience}, writer, in, out, settings);
}

CiphertextKeys open_slots(ThreadPool& threads, const Readers& readers, std::size_t index,
                          const std::function<lattice::dual_regev::Decapsulated(ByteView slot)>& open,
                          file::Reader& reader) {
  lattice::dual_regev::Decapsulated opened{};
  const Digest binding = read_slots(readers, reader, [&](const Section& section, ByteSpan content) {
    if (index - section.first >= section.slot_bytes.size()) return reader.check(section.name, content);
    Digest hash{};
    threads.beside([&] { hash = reader.check(section.name, content); },
                   [&] { opened = open(section.slot(content, index - section.first)); });
    return hash;
  });
  CiphertextKeys keys{{opened.seed, binding}, {}, readers.audience};
  accept_header(keys, opened.valid, reader);
  return keys;
}

void skip_slots(const Readers& readers, file::Reader& reader) {
  read_slots(readers, reader,
             [&](const Section& section, ByteView content) { return reader.check(section.name, content); });
}

}  // namespace latcrypt::api
