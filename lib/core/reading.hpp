#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/engine.hpp"
#include "core/label.hpp"
#include "file/container.hpp"
#include "latcrypt/error.hpp"
#include "latcrypt/file.hpp"

namespace latcrypt::api {

/// Starts a sentence about a file with its name, if it has one.
inline std::string named(const std::string& name, const std::string& sentence) {
  return name.empty() ? sentence : name + ": " + sentence;
}

/// Starts a complaint about a file's content with its name, if it has one. Other errors have a subject
/// already.
inline DetailedError named(const std::string& name, const Error& error) {
  const bool about_content = error.cause() != Cause::system && error.cause() != Cause::unavailable;
  return about_content && !name.empty() ? DetailedError(error).under(name) : DetailedError(error);
}

/// Runs `action`, which reads the file of that name.
template <class Action>
auto about(const std::string& name, const Action& action) {
  try {
    return action();
  } catch (const Error& error) {
    throw named(name, error);
  }
}

/// Reads a file's header, and returns action(label, reader).
template <class Action>
auto read_file(Source& source, const Action& action) {
  return about(source.name(), [&] {
    file::Input in(source);
    file::Reader reader(in);
    return action(Label::read(reader.header()), reader);
  });
}

/// Stops just past `limit`, so that the parser refuses an endless text in its own words.
inline std::string read_text(Source& in, std::size_t limit) {
  std::string text;
  Bytes piece(std::size_t{16} * 1024);
  while (text.size() <= limit) {
    const std::size_t count = in.read(piece);
    if (count == 0) break;
    text += text_of(ByteView(piece).first(count));
  }
  return text;
}

/// Reports how far a source has been read.
class WatchedSource final : public SeekableSource {
 public:
  WatchedSource(const Engine& engine, std::string_view stage, Source& source)
      : engine_(engine), source_(source), progress_{stage, 0, source.size_hint()} {}

  std::size_t read(ByteSpan buffer) override {
    const std::size_t count = source_.read(buffer);
    progress_.done += count;
    engine_.progress(progress_);
    return count;
  }
  bool seek_ahead(std::uint64_t count) override {
    const bool moved = file::try_seek_ahead(source_, count);
    if (moved) progress_.done += count;
    return moved;
  }
  [[nodiscard]] std::string name() const override { return source_.name(); }

 private:
  const Engine& engine_;
  Source& source_;
  Progress progress_;
};

}  // namespace latcrypt::api
