#include "file/buffered.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "latcrypt/file.hpp"

namespace latcrypt::file {

std::size_t fill(Source& source, ByteSpan buffer) {
  std::size_t filled = 0;
  while (filled < buffer.size()) {
    const std::size_t count = source.read(buffer.subspan(filled));
    if (count == 0) break;
    filled += count;
  }
  return filled;
}

bool try_seek_ahead(Source& source, std::uint64_t count) {
  // FileSource is no SeekableSource, since its table of virtual functions is part of the binary interface.
  if (auto* file = dynamic_cast<FileSource*>(&source)) return file->seek_ahead(count);
  auto* seekable = dynamic_cast<SeekableSource*>(&source);
  return seekable != nullptr && seekable->seek_ahead(count);
}

ByteView BufferedSource::peek(std::size_t least) {
  if (end_ - start_ < least) {
    std::memmove(buffer_.data(), buffer_.data() + start_, end_ - start_);
    end_ -= start_;
    start_ = 0;
    while (end_ < std::min(least, kCapacity) && !ended_) end_ += pull(ByteSpan(buffer_).subspan(end_));
  }
  return ByteView(buffer_).subspan(start_, end_ - start_);
}

bool BufferedSource::has_ahead(std::size_t count) {
  while (end_ - start_ < count && !ended_) {
    if (end_ == buffer_.size()) buffer_.resize(std::min(2 * end_, start_ + count));
    end_ += pull(ByteSpan(buffer_).subspan(end_));
  }
  return end_ - start_ >= count;
}

void BufferedSource::discard(std::uint64_t count) {
  for (bool may_seek = true; count > 0;) {
    // The last byte is read, since a seek past the end succeeds.
    if (start_ == end_ && count > kCapacity && std::exchange(may_seek, false) &&
        try_seek_ahead(source_, count - 1)) {
      count = 1;
    }
    const std::size_t held = std::min<std::uint64_t>(peek().size(), count);
    if (held == 0) cut_short();
    skip(held);
    count -= held;
  }
}

std::size_t BufferedSource::read(ByteSpan buffer) {
  if (start_ == end_ && buffer.size() >= kCapacity) return pull(buffer);
  const ByteView held = peek();
  const std::size_t count = std::min(held.size(), buffer.size());
  std::copy_n(held.begin(), count, buffer.begin());
  skip(count);
  return count;
}

// A terminal reports its end only once, so a second read would wait for more typing.
std::size_t BufferedSource::pull(ByteSpan buffer) {
  const std::size_t count = ended_ ? 0 : source_.read(buffer);
  ended_ = count == 0;
  return count;
}

}  // namespace latcrypt::file
