#include "base/hash.hpp"

#include <openssl/evp.h>

#include <bit>

#include "base/openssl.hpp"
#include "base/tally.hpp"

namespace latcrypt {
namespace {

static_assert(std::endian::native == std::endian::little, "words are hashed, packed and sampled as they lie");

ByteView number_bytes(const std::uint64_t& number) {
  return {reinterpret_cast<const std::uint8_t*>(&number), sizeof number};
}

}  // namespace

Sha256::Sha256() : context_(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
  // Fetched once: the implicit fetch of EVP_sha256() costs more than hashing a seed.
  static const EVP_MD* const algorithm = EVP_MD_fetch(nullptr, "SHA256", nullptr);
  check_openssl(context_ ? EVP_DigestInit_ex(context_.get(), algorithm, nullptr) : 0);
}

Sha256& Sha256::update(ByteView bytes) {
  // Short inputs are not worth a write to memory that all threads share.
  if (bytes.size() >= 1024) tally::hashed_bytes += bytes.size();
  check_openssl(EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size()));
  return *this;
}

void Sha256::finish(std::span<std::uint8_t, 32> out) {
  check_openssl(EVP_DigestFinal_ex(context_.get(), out.data(), nullptr));
}

Digest sha256(ByteView bytes) {
  Digest digest;
  Sha256().update(bytes).finish(digest);
  return digest;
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
