#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "archive/rows/fragment.hpp"
#include "archive/rows/spool.hpp"
#include "latcrypt/stream.hpp"

namespace latcrypt::archive {

/// Joins many short writes into few long ones.
class LineSink final {
 public:
  explicit LineSink(Sink& out) : out_(out), bytes_(kCapacity) {}

  void write(ByteView bytes) {
    if (bytes.size() > kCapacity - filled_) flush();
    if (bytes.size() > kCapacity) return out_.write(bytes);
    std::copy_n(bytes.data(), bytes.size(), bytes_.data() + filled_);
    filled_ += bytes.size();
  }
  void write(std::string_view text) { write(bytes_of(text)); }
  void flush() {
    if (filled_ > 0) out_.write({bytes_.data(), std::exchange(filled_, 0)});
  }

 private:
  static constexpr std::size_t kCapacity = std::size_t{256} << 10U;

  Sink& out_;
  SecretBytes bytes_;
  std::size_t filled_ = 0;
};

/// Puts lines together again from the fragments that a reader opens. A column of CSV is left out if no
/// fragment has it, which only the end of the file may show, so rows are held back until that is known.
class LineJoiner {
 public:
  explicit LineJoiner(LineSink& out) : out_(out) {}

  /// Throws Cause::damaged.
  void add(ByteView item);
  void finish();

 private:
  void add_header(const Fragment& fragment);
  void release();
  void add_row(ByteView item);
  void write_line();
  void write_cells(const Fragment& line);

  LineSink& out_;
  Fragment fragment_;

  struct Header {
    char separator = ',';
    std::size_t width = 0;
    std::string head;
    std::string tail;
    std::map<std::size_t, std::string> names;
    std::size_t bytes = 0;
  };
  Header header_;
  bool released_ = false;
  Spool held_;
  /// These columns are written, once the rows have been released.
  std::vector<std::size_t> columns_;

  /// These are the items of the current line, one after another, and where each ends.
  SecretBytes items_;
  std::vector<std::size_t> ends_;
  std::uint64_t number_ = 0;
  Fragment line_;
};

}  // namespace latcrypt::archive
