#include "secrets/marks.hpp"

#include <unistd.h>
#include <valgrind/memcheck.h>

#include <catch2/catch.hpp>

#include "base/declassify.hpp"
#include "core/scheme.hpp"
#include "latcrypt/file.hpp"
#include "secrets/freed.hpp"
#include "support/files.hpp"

// This definition takes the place of the C library's.
int getentropy(void* buffer, std::size_t length) {
  using namespace latcrypt;
  static std::uint64_t calls = 0;
  const ByteSpan bytes(static_cast<std::uint8_t*>(buffer), length);
  Stream{test::seed(++calls)}.fill(bytes);
  test::mark(std::as_bytes(bytes));
  if (auto* freed = test::FreedMemory::current;
      freed != nullptr && freed->watches_seeds && length == Seed::kSize)
    freed->watch(bytes);
  return 0;
}

namespace latcrypt {

void declassify(const void* data, std::size_t size) noexcept { VALGRIND_MAKE_MEM_DEFINED(data, size); }

namespace test {

void mark(std::span<const std::byte> secret) { VALGRIND_MAKE_MEM_UNDEFINED(secret.data(), secret.size()); }

void reveal(std::span<const std::byte> result) {
  std::string marks(result.size(), '\0');
  INFO("this program runs under valgrind");
  REQUIRE(VALGRIND_GET_VBITS(result.data(), marks.data(), result.size()) == 1);
  CHECK(marks.find_first_not_of('\0') != std::string::npos);
  declassify(result.data(), result.size());
}

SecretKey marked_key(const std::string& name) {
  FileSource frozen(LATCRYPT_SOURCE_DIR "/tests/frozen/" + name);
  const SecretKey key = SecretKey::load(frozen);
  mark(std::as_bytes(std::span(key.state().secret)));
  const std::string file = written_by([&](Sink& out) { key.save(out); });
  MemorySource saved(bytes_of(file));
  return SecretKey::load(saved);
}

}  // namespace test
}  // namespace latcrypt
