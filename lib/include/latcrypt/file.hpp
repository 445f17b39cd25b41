#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "latcrypt/export.hpp"
#include "latcrypt/stream.hpp"

namespace latcrypt {

/// A source that may be able to pass over bytes without reading them. The reader of a sealed table or folder
/// uses that for the parts that are not its own.
class LATCRYPT_API SeekableSource : public Source {
 public:
  /// Moves `count` bytes ahead, even past the end. Returns false, and stays where it is, if it cannot.
  virtual bool seek_ahead(std::uint64_t count) = 0;
};

/// Reads a file, a pipe or a device from start to end.
class LATCRYPT_API FileSource final : public Source {
 public:
  explicit FileSource(const std::string& path);
  static FileSource standard_input();
  FileSource(FileSource&&) noexcept;
  FileSource& operator=(FileSource&&) noexcept;
  ~FileSource() override;

  std::size_t read(ByteSpan buffer) override;
  /// Works as in SeekableSource, and readers use it likewise.
  bool seek_ahead(std::uint64_t count);
  /// Returns printable(path), or "standard input". Errors about the file have this as their subject.
  [[nodiscard]] std::string name() const override;
  [[nodiscard]] std::uint64_t size_hint() const override;
  [[nodiscard]] bool is_terminal() const;

 private:
  friend class FileSink;
  struct State;
  explicit FileSource(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

struct FileOptions {
  /// Gives the file mode 0600, and implies `durable`. Any other file keeps the mode and the ACL of the one
  /// that it replaces, or takes the umask's.
  bool secret = false;
  /// If false, an existing file is refused (Cause::request, EEXIST): at once, and again without a race by
  /// commit(). On a file system that cannot rule out that race, commit() gives Reason::no_exclusive_create.
  bool overwrite = true;
  /// Has the file on the disk before commit() returns: for when it replaces the only copy of something.
  bool durable = false;
};

/// Writes a file whole or not at all: until commit(), the path is untouched and the bytes have no name on
/// disk. Symbolic links are followed. A device, a FIFO or an open descriptor (/dev/stdout) is written as it
/// is.
///
/// To have a closed pipe reported as an Error with EPIPE, ignore SIGPIPE.
class LATCRYPT_API FileSink final : public Sink {
 public:
  explicit FileSink(const std::string& path, const FileOptions& options = {});
  static FileSink standard_output();
  FileSink(FileSink&&) noexcept;
  FileSink& operator=(FileSink&&) noexcept;
  /// Discards what was not committed.
  ~FileSink() override;

  /// Not buffered: each call is a system call.
  void write(ByteView bytes) override;
  void commit();

  /// Throws Cause::request if this sink would replace or change the file that `input` reads, under whatever
  /// name.
  void refuse_to_replace(const FileSource& input) const;
  /// Whether commit() is to take the place of an existing file.
  [[nodiscard]] bool replaces_file() const;
  [[nodiscard]] bool is_terminal() const;

 private:
  struct State;
  explicit FileSink(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

}  // namespace latcrypt
