#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "call.hpp"
#include "latcrypt/file.hpp"

namespace latcrypt::python {

/// This is what an Output is made from.
using Target = std::optional<nb::object>;

/// Returns the bytes that the file system knows a str by.
std::string path_of(nb::handle path);

/// Reads the file that a str names, the results of a function read(size), or else an object's buffer. It is
/// made and destroyed with the GIL, and opened and read within a Call.
class Input final : public SeekableSource {
 public:
  explicit Input(nb::handle given);
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;
  ~Input() override;

  Input& open();
  std::size_t read(ByteSpan buffer) override;
  bool seek_ahead(std::uint64_t count) override;
  [[nodiscard]] std::string name() const override { return file_ ? file_->name() : std::string(); }
  [[nodiscard]] std::uint64_t size_hint() const override;
  [[nodiscard]] const std::optional<std::string>& path() const { return path_; }
  [[nodiscard]] const std::optional<FileSource>& file() const { return file_; }

 private:
  std::size_t read_function(ByteSpan buffer);

  std::optional<std::string> path_;
  std::optional<FileSource> file_;
  nb::handle function_;
  Py_buffer view_{};
  ByteView unread_;
};

/// Opens a file for a secret key of this kind, or without one for anything else. Nothing replaces a ledger,
/// only a secret key replaces a secret key, and only a master key a master key.
FileSink open_file(const std::string& path, const FileOptions& options, std::string_view key_kind = {});

/// Writes the file that a str names, to a function write(bytes), or for None into a new bytes object. It is
/// made and destroyed with the GIL, and opened, written and committed within a Call.
class Output final : public Sink {
 public:
  explicit Output(const Target& given);
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  ~Output() override;

  Output& open(const FileOptions& options = {}, std::string_view key_kind = {});
  /// The same for what is made from `in`, which it must not replace.
  Output& open(const Input& in);
  void write(ByteView bytes) override;
  void commit();
  [[nodiscard]] const std::optional<std::string>& path() const { return path_; }
  /// Returns the bytes, or None if they went elsewhere. It needs the GIL.
  nb::object result();

 private:
  void grow(std::size_t least);

  std::optional<std::string> path_;
  std::optional<FileSink> file_;
  nb::handle function_;
  MemorySink small_;
  /// A long result is written straight into a bytes object, of which `filled_` bytes are in use.
  PyObject* large_ = nullptr;
  std::size_t filled_ = 0;
  std::uint64_t expected_ = 0;
};

/// Runs body(call, source, sink) without the GIL, and returns Output::result().
template <class Body>
nb::object transform(nb::handle source, const Target& sink, const Body& body) {
  Input in(source);
  Output out(sink);
  released([&](Call& call) {
    out.open(in.open());
    body(call, in, out);
    out.commit();
  });
  return out.result();
}

}  // namespace latcrypt::python
