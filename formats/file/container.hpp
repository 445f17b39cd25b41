#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <list>
#include <string_view>
#include <vector>

#include "file/io.hpp"
#include "file/value.hpp"

// A container is a header line and the sections that it lists. The header has a checksum, and holds the
// SHA-256 of each section, so damage anywhere is found before it is believed. What follows, if anything, is
// the caller's.
namespace latcrypt::file {

class Writer {
 public:
  /// Any "sections" in `fields` are dropped.
  explicit Writer(Value fields);
  Writer(Writer&&) = default;

  /// The header lists the sections that have been added so far.
  Value& header() { return header_; }

  /// Adds raw blocks, for residues and secrets, and returns their SHA-256. `content` must outlive write().
  Digest add(std::string_view name, ByteView content);
  /// Adds content whose SHA-256 the caller has computed.
  Digest add_hashed(std::string_view name, ByteView content, const Digest& sha256);
  /// Adds content with no hash, for a scheme whose readers check every byte of it themselves.
  void add_unhashed(std::string_view name, ByteView content);
  /// Adds bytes that the caller does not keep.
  Digest add_copy(std::string_view name, ByteView content);
  /// Adds content that is too large to keep. make() runs now, and again in write(), with the same
  /// result.
  Digest add_remade(std::string_view name, std::function<ByteView()> make);
  /// Compression suits only public bytes with some pattern.
  void add_compressed(std::string_view name, ByteView content);

  void write(Sink& out) const;
  /// Writes a file that ends with its sections, as it is or as armor.
  void save(Sink& sink, bool armor) const;

 private:
  struct Section {
    ByteView stored;
    bool compressed;
    std::function<ByteView()> make{};
  };

  void list_section(Value entry);

  Value header_;
  std::vector<Section> sections_;
  std::list<SecretBytes> copies_;
};

/// A compressed section that matches its hash. Its content may be 32,000 times as large.
struct Frame {
  Bytes stored;
  std::size_t size = 0;

  [[nodiscard]] Bytes content() const;
};

/// Takes the sections in their order. A wrong name, size or hash gives Cause::damaged; sizes are checked
/// first.
class Reader {
 public:
  /// Reads the header.
  explicit Reader(Input& in);

  [[nodiscard]] const Value& header() const { return header_; }
  /// The caller reads what follows the sections from here.
  [[nodiscard]] Input& input() { return in_; }

  /// Checks that raw blocks of this size come next, as Input::expect_more() does. Call it before allocating
  /// for read_into().
  void expect(std::string_view name, std::size_t size) const;
  /// Reads raw blocks straight into `content`, and returns their SHA-256.
  Digest read_into(std::string_view name, ByteSpan content);
  /// These are the two steps of read_into(), for a caller that has other work while the hash is made. Until
  /// check() returns, nothing that comes of `content` may be let out, and the next section cannot be read.
  void read_unchecked(std::string_view name, ByteSpan content);
  Digest check(std::string_view name, ByteView content);
  /// Reads a section from Writer::add_unhashed().
  void read_unhashed(std::string_view name, ByteSpan content);
  Bytes read(std::string_view name, std::size_t size);
  Frame read_frame(std::string_view name, std::size_t max_size);
  Bytes read_compressed(std::string_view name, std::size_t max_size) {
    return read_frame(name, max_size).content();
  }

  /// Checks that every section was read.
  void finish() const;

 private:
  [[nodiscard]] const Value& next(std::string_view name) const;
  void accept(const Value& entry);

  Input& in_;
  Value header_;
  std::size_t next_ = 0;
};

}  // namespace latcrypt::file
