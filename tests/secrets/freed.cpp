#include "secrets/freed.hpp"

#include <malloc.h>

#include <algorithm>
#include <cstring>

extern "C" void __libc_free(void* block);

// This definition takes the place of the C library's.
void free(void* block) noexcept {
  if (auto* freed = latcrypt::test::FreedMemory::current; freed != nullptr && block != nullptr)
    freed->search({static_cast<std::uint8_t*>(block), malloc_usable_size(block)});
  __libc_free(block);
}

namespace latcrypt::test {

void FreedMemory::watch(ByteView secret) {
  auto& start = secrets_.at(count_++);
  std::copy_n(secret.begin(), start.size(), start.begin());
}

void FreedMemory::search(ByteView block) {
  for (const auto& start : std::span(secrets_).first(count_)) {
    if (memmem(block.data(), block.size(), start.data(), start.size()) != nullptr) ++finds;
  }
}

}  // namespace latcrypt::test
