#include "archive/rows/spool.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "archive/container/varint.hpp"
#include "latcrypt/printable.hpp"

namespace latcrypt::archive {
namespace {

constexpr std::size_t kChunkBytes = std::size_t{4} << 20U;

file::Descriptor nameless_file() {
  const char* chosen = secure_getenv("TMPDIR");
  const std::string folder = chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
  const std::string name = "a temporary file in " + printable(folder);
  std::string path = folder + "/latcrypt-XXXXXX";
  file::Descriptor file(mkostemp(path.data(), O_CLOEXEC), name);
  file.check(unlink(path.c_str()));
  return file;
}

file::Gcm::Nonce nonce_of(std::uint64_t chunk) {
  file::Gcm::Nonce nonce{};
  std::memcpy(nonce.data(), &chunk, sizeof chunk);
  return nonce;
}

void for_each_item(ByteView chunk, const std::function<void(ByteView)>& take) {
  while (!chunk.empty()) {
    const std::uint64_t size = take_varint(chunk);
    take(chunk.first(size));
    chunk = chunk.subspan(size);
  }
}

}  // namespace

void Spool::add(ByteView item) {
  const std::size_t room = kMaxVarintBytes + item.size() + file::Gcm::kTagSize;
  if (filled_ > 0 && filled_ + room > kChunkBytes) spill();
  if (held_.size() < filled_ + room)
    held_.resize(std::max(filled_ + room, std::min(2 * held_.size(), kChunkBytes)));
  const std::uint8_t* end = std::copy_n(item.data(), item.size(), put_varint(&held_[filled_], item.size()));
  filled_ = static_cast<std::size_t>(end - held_.data());
}

void Spool::spill() {
  const ByteSpan sealed = ByteSpan(held_).first(filled_ + file::Gcm::kTagSize);
  cipher_.seal(nonce_of(chunks_.size()), {}, sealed.first(filled_), sealed);
  (file_ ? *file_ : file_.emplace(nameless_file())).write(sealed);
  chunks_.push_back(std::exchange(filled_, 0));
}

void Spool::drain(const std::function<void(ByteView)>& take) {
  if (file_) spill();
  if (!file_) return for_each_item(ByteView(held_).first(filled_), take);
  const file::Descriptor& file = *file_;
  file.check(lseek(file.number(), 0, SEEK_SET));
  for (std::size_t i = 0; i < chunks_.size(); ++i) {
    const ByteSpan sealed = ByteSpan(held_).first(chunks_[i] + file::Gcm::kTagSize);
    for (ByteSpan rest = sealed; !rest.empty();) {
      const std::size_t count = file.read(rest);
      if (count == 0) file::system_failure(file.name(), EIO);
      rest = rest.subspan(count);
    }
    const ByteSpan plain = sealed.first(chunks_[i]);
    if (!cipher_.open(nonce_of(i), {}, sealed, plain)) file::system_failure(file.name(), EIO);
    for_each_item(plain, take);
  }
  file_.reset();
}

}  // namespace latcrypt::archive
