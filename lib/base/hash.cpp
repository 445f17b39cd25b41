#include "base/hash.hpp"

#include <algorithm>
#include <bit>
#include <functional>

#include "base/openssl.hpp"
#include "base/primitives.hpp"
#include "base/tally.hpp"

namespace latcrypt {
namespace {

static_assert(std::endian::native == std::endian::little, "words are hashed, packed and sampled as they lie");

ByteView number_bytes(const std::uint64_t& number) {
  return {reinterpret_cast<const std::uint8_t*>(&number), sizeof number};
}

}  // namespace

Sha256::Sha256() : state_(openssl::sha256().new_state()) {}

Sha256& Sha256::update(ByteView bytes) {
  // Short inputs are not worth a write to memory that all threads share.
  if (bytes.size() >= 1024) tally::hashed_bytes += bytes.size();
  check_openssl(openssl::sha256().update(state_.get(), bytes.data(), bytes.size()));
  return *this;
}

void Sha256::finish(std::span<std::uint8_t, 32> out) {
  std::size_t written = 0;
  check_openssl(openssl::sha256().finish(state_.get(), out.data(), &written, out.size()));
}

Digest sha256(ByteView bytes) {
  Digest digest;
  Sha256().update(bytes).finish(digest);
  return digest;
}

// OpenSSL's own HMAC goes through EVP, which base/primitives.hpp avoids.
Seed hmac(std::span<const std::uint8_t, 32> key, ByteView message) {
  const auto keyed_hash = [&](std::uint8_t pad, ByteView bytes) {
    SecretBytes block(64, pad);
    std::ranges::transform(key, block, block.begin(), std::bit_xor<std::uint8_t>());
    Seed hash;
    Sha256().update(block).update(bytes).finish(hash.bytes);
    return hash;
  };
  return keyed_hash(0x5c, keyed_hash(0x36, message).bytes);
}

Transcript& Transcript::add(ByteView field) {
  hash_.update(number_bytes(field.size())).update(field);
  return *this;
}

Transcript& Transcript::add_number(std::uint64_t field) { return add(number_bytes(field)); }

Digest Transcript::digest() {
  Digest digest;
  hash_.finish(digest);
  return digest;
}

Seed Transcript::seed() {
  Seed seed;
  hash_.finish(seed.bytes);
  return seed;
}

std::string to_hex(ByteView bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string text;
  for (const std::uint8_t byte : bytes) text += {kDigits[byte >> 4U], kDigits[byte & 15U]};
  return text;
}

}  // namespace latcrypt
