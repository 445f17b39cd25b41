#include "base/trailing_hash.hpp"

namespace latcrypt {

void TrailingHash::written(ByteView part) {
  if (part.empty()) return;
  std::unique_lock lock(mutex_);
  waiting_.emplace(part.data(), part.size());
  while (const auto next = waiting_.extract(rest_.data())) {
    lock.unlock();
    hash_.update({next.key(), next.mapped()});
    lock.lock();
    rest_ = rest_.subspan(next.mapped());
  }
}

Digest TrailingHash::finish() {
  Digest digest;
  hash_.update(rest_).finish(digest);
  return digest;
}

}  // namespace latcrypt
