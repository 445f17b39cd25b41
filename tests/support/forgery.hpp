#pragma once

#include <catch2/catch.hpp>
#include <map>
#include <set>
#include <string>

#include "file/container.hpp"
#include "support/files.hpp"

namespace latcrypt::test {

/// A file taken apart. Putting it together again makes every checksum good, as a forger would.
struct Parts {
  explicit Parts(const std::string& whole) {
    MemorySource source(bytes_of(whole));
    file::Input in(source);
    file::Reader reader(in);
    header = reader.header();
    for (const file::Value& entry : header["sections"].items()) {
      const std::string& name = entry["name"].text();
      const std::size_t size = entry["size"].number(0, SIZE_MAX);
      sections[name] =
          text_of(entry.has("compressed") ? reader.read_compressed(name, size) : reader.read(name, size));
    }
    Bytes rest(whole.size());
    payload = text_of(ByteView(rest).first(file::fill(in.bytes(), rest)));
  }

  [[nodiscard]] std::string joined() const {
    file::Writer writer(header);
    for (const file::Value& entry : header["sections"].items()) {
      const std::string& name = entry["name"].text();
      if (entry.has("compressed")) {
        writer.add_compressed(name, bytes_of(sections.at(name)));
      } else {
        writer.add(name, bytes_of(sections.at(name)));
      }
    }
    return written_by([&](Sink& out) { writer.write(out); }) + payload;
  }

  file::Value header;
  std::map<std::string, std::string> sections;
  std::string payload;
};

inline std::string with_field(const std::string& whole, std::string_view name, const file::Value& value) {
  Parts parts(whole);
  parts.header.set(name, value);
  return parts.joined();
}

inline std::string with_section(const std::string& whole, const std::string& name,
                                const std::string& content) {
  Parts parts(whole);
  parts.sections.at(name) = content;
  return parts.joined();
}

/// All of the header and the first frame's start, the next frame's and block's, the file's end, and a spread
/// between.
inline std::set<std::size_t> places_in(const std::string& whole) {
  const std::size_t header = whole.find('\n') + 1;
  std::set<std::size_t> places;
  for (std::size_t at = 0; at < header + 20; ++at) places.insert(at);
  for (const std::size_t frame : {whole.find("\x28\xB5\x2F\xFD", header + 1), header + 14 + 3 + 131072}) {
    for (std::size_t at = frame; at < whole.size() && at < frame + 20; ++at) places.insert(at);
  }
  for (std::size_t at = header; at < whole.size(); at += whole.size() / 40) places.insert(at);
  for (std::size_t back = 1; back <= 24; ++back) places.insert(whole.size() - back);
  return places;
}

template <class Open>
void check_damage_is_found(const std::string& whole, const Open& open) {
  REQUIRE_FALSE(failure_of([&] { open(whole); }));
  for (const std::size_t at : places_in(whole)) {
    CAPTURE(at);
    REQUIRE(failure_of([&] { open(flipped(whole, at, 1U << (at % 8))); }) == Cause::damaged);
    REQUIRE(failure_of([&] { open(whole.substr(0, at)); }) == Cause::damaged);
  }
  CHECK(failure_of([&] { open(whole + "\n"); }) == Cause::damaged);
}

}  // namespace latcrypt::test
