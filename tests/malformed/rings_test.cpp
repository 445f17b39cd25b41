#include "core/lattice.hpp"
#include "ring/modulus_primes.hpp"
#include "support/authority.hpp"
#include "support/forgery.hpp"

namespace latcrypt {

TEST_CASE("files cannot fill a process with rings, nor lock out those that setup makes") {
  const auto refusal = [](std::size_t n, const std::vector<std::uint32_t>& primes) {
    return test::failure_of([&] {
      api::ring_of(
          file::Value::object({{"n", n}, {"primes", file::Value::list({primes.begin(), primes.end()})}}));
    });
  };
  const std::vector<std::uint32_t> strange = transform_primes(1024, 27, 100);
  std::size_t made = 0;
  for (const std::uint32_t prime : strange) made += refusal(1024, {prime}) ? 0U : 1U;
  CHECK(made <= 16);
  CHECK(refusal(1024, {strange.back()}) == Cause::system);
  CHECK(refusal(16384, modulus_primes(16384, 124)) == Cause::system);

  for (const std::size_t n : {2048U, 4096U, 8192U}) CHECK_FALSE(refusal(n, modulus_primes(n, 53)));
  CHECK_FALSE(refusal(8192, modulus_primes(8192, 124)));
  for (const char* path : {"kpabe/org.pub", "cpabe/org.pub", "ibe/org.pub", "gpv/me.pub", "ipfe/lab.pub",
                           "pre/compact.key", "pre/flooded.key", "pre/gsw.key"}) {
    FileSource in(std::string(LATCRYPT_SOURCE_DIR "/tests/frozen/") + path);
    CHECK_NOTHROW(inspect(in));
  }
}

}  // namespace latcrypt
