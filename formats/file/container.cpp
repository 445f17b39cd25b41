#include "file/container.hpp"

#include "base/declassify.hpp"
#include "file/header.hpp"
#include "file/zstd.hpp"

namespace latcrypt::file {
namespace {

// zstd takes at least four bytes for a block, of at most 128 KiB.
constexpr std::size_t kLargestRatio = 32768;

// A section's hash is public, even a secret's, because it stands in the header.
Digest section_hash(const Digest& sha256) { return declassified(sha256); }

Value unhashed_entry(std::string_view name, std::size_t size) {
  return Value::object({{"name", name}, {"size", size}});
}

Value entry_of(std::string_view name, std::size_t size, const Digest& digest) {
  return unhashed_entry(name, size).set("sha256", digest);
}

[[noreturn]] void bad_section(std::string_view name, const std::string& fault) {
  throw Error(Cause::damaged, "damaged: the section \"" + std::string(name) + "\" " + fault);
}

}  // namespace

Writer::Writer(Value fields) : header_(std::move(fields)) { header_.set("sections", Value::list()); }

Digest Writer::add(std::string_view name, ByteView content) {
  return add_hashed(name, content, sha256(content));
}

Digest Writer::add_hashed(std::string_view name, ByteView content, const Digest& sha256) {
  const Digest digest = section_hash(sha256);
  list_section(entry_of(name, content.size(), digest));
  sections_.push_back({content, false});
  return digest;
}

void Writer::add_unhashed(std::string_view name, ByteView content) {
  list_section(unhashed_entry(name, content.size()));
  sections_.push_back({content, false});
}

Digest Writer::add_copy(std::string_view name, ByteView content) {
  return add(name, copies_.emplace_back(content.begin(), content.end()));
}

Digest Writer::add_remade(std::string_view name, std::function<ByteView()> make) {
  const Digest digest = add(name, make());
  sections_.back() = {{}, false, std::move(make)};
  return digest;
}

void Writer::add_compressed(std::string_view name, ByteView content) {
  const Bytes frame = compress(content);
  list_section(entry_of(name, content.size(), sha256(frame)).set("compressed", frame.size()));
  sections_.push_back({copies_.emplace_back(frame.begin(), frame.end()), true});
}

void Writer::list_section(Value entry) {
  Value sections = header_["sections"];
  header_.set("sections", sections.push(std::move(entry)));
}

void Writer::write(Sink& out) const {
  out.write(bytes_of(header_line(header_)));
  for (const Section& section : sections_) {
    if (section.compressed) {
      out.write(section.stored);
    } else {
      write_raw_frame(out, section.make ? section.make() : section.stored);
    }
  }
}

Bytes Frame::content() const {
  Bytes content(size);
  decompress(stored, content);
  return content;
}

void Writer::save(Sink& sink, bool armor) const {
  Output out(sink, armor);
  write(out);
  out.finish();
}

Reader::Reader(Input& in) : in_(in), header_(read_header(in)) {}

void Reader::expect(std::string_view name, std::size_t size) const {
  if (next(name)["size"].number(0, SIZE_MAX) != size) bad_section(name, "has the wrong size");
  in_.expect_more(size);
}

Digest Reader::read_into(std::string_view name, ByteSpan content) {
  read_unchecked(name, content);
  return check(name, content);
}

void Reader::read_unchecked(std::string_view name, ByteSpan content) {
  expect(name, content.size());
  read_raw_frame(in_, content);
}

Digest Reader::check(std::string_view name, ByteView content) {
  const Digest digest = section_hash(sha256(content));
  accept(entry_of(name, content.size(), digest));
  return digest;
}

void Reader::read_unhashed(std::string_view name, ByteSpan content) {
  read_unchecked(name, content);
  accept(unhashed_entry(name, content.size()));
}

Bytes Reader::read(std::string_view name, std::size_t size) {
  expect(name, size);
  Bytes content(size);
  read_into(name, content);
  return content;
}

Frame Reader::read_frame(std::string_view name, std::size_t max_size) {
  const std::size_t size = next(name)["size"].number(0, max_size);
  const std::size_t compressed = next(name)["compressed"].number(0, max_compressed_size(size));
  if (size / kLargestRatio > compressed) bad_section(name, "has the wrong size");
  in_.expect_more(compressed);
  Frame frame{Bytes(compressed), size};
  in_.read_exactly(frame.stored);
  accept(entry_of(name, size, sha256(frame.stored)).set("compressed", compressed));
  return frame;
}

void Reader::finish() const {
  const std::vector<Value>& sections = header_["sections"].items();
  if (next_ < sections.size()) bad_section(sections[next_]["name"].text(), "does not belong in this file");
}

const Value& Reader::next(std::string_view name) const {
  const std::vector<Value>& sections = header_["sections"].items();
  if (next_ == sections.size() || sections[next_]["name"].text() != name) bad_section(name, "is missing");
  return sections[next_];
}

// Comparing whole entries leaves no room in them for a field that nothing authenticates.
void Reader::accept(const Value& entry) {
  const std::string& name = entry["name"].text();
  if (next(name).canonical() != entry.canonical()) bad_section(name, "does not match its checksum");
  ++next_;
}

}  // namespace latcrypt::file
