#include "file/file_key.hpp"

#include "base/hash.hpp"

namespace latcrypt::file {

// HKDF-SHA-256 (RFC 5869), with one extraction for both keys. Each is a single block, whose counter is the
// byte 1.
FileKey::FileKey(const Seed& seed, const Digest& binding) {
  const Seed extracted = hmac(binding, seed.bytes);
  header_ = hmac(extracted.bytes, bytes_of("latcrypt header key\x01"));
  payload_ = hmac(extracted.bytes, bytes_of("latcrypt payload key\x01"));
}

Digest FileKey::mac(Value header, std::span<const std::string_view> rewritten) const {
  header.erase("mac").erase("sections");
  for (const std::string_view name : rewritten) header.erase(name);
  return hmac(header_.bytes, bytes_of(header.canonical())).bytes;
}

}  // namespace latcrypt::file
