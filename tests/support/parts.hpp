#pragma once

#include <map>
#include <string>

#include "file/container.hpp"
#include "support/files.hpp"

namespace latcrypt::test {

/// Splits a file into its header, sections and payload. joined() recomputes every checksum, as a forger
/// would.
struct Parts {
  explicit Parts(const std::string& whole) {
    MemorySource source(bytes_of(whole));
    file::Input in(source);
    file::Reader reader(in);
    header = reader.header();
    for (const file::Value& entry : header["sections"].items()) {
      const std::string& name = entry["name"].text();
      const std::size_t size = entry["size"].number(0, SIZE_MAX);
      Bytes content(size);
      if (entry.has("compressed")) {
        content = reader.read_compressed(name, size);
      } else if (entry.has("sha256")) {
        reader.read_into(name, content);
      } else {
        reader.read_unhashed(name, content);
      }
      sections[name] = text_of(content);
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
      } else if (entry.has("sha256")) {
        writer.add(name, bytes_of(sections.at(name)));
      } else {
        writer.add_unhashed(name, bytes_of(sections.at(name)));
      }
    }
    return written_by([&](Sink& out) { writer.write(out); }) + payload;
  }

  file::Value header;
  std::map<std::string, std::string> sections;
  std::string payload;
};

}  // namespace latcrypt::test
