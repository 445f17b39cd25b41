#include "bgg_math/ciphertext.hpp"

#include <algorithm>

#include "base/trailing_hash.hpp"
#include "bgg_math/encryptor.hpp"

namespace latcrypt::bgg {
namespace {

Ciphertext room_for(const AuthorityRows& key, const policy::WireValues& values) {
  return {
      values, {}, key.wires().algebra().backend().allocate_host(values.size() * key.params().wire_bytes())};
}

// The head counts as one more wire, the last, so that a thread has it to do while the hash catches up.
void fill(Ciphertext& out, const AuthorityRows& key, const Digest& authority, const Seed& seed,
          const OnWritten& written) {
  const Encryptor encryptor(key, authority, out.values, seed);
  const std::size_t wires = out.values.size();
  const std::size_t wire_bytes = key.params().wire_bytes();
  key.wires().slices(wires + 1).for_each([&](std::size_t first, std::size_t count) {
    if (first + count > wires) out.head = encryptor.head();
    count = std::min(count, wires - first);
    if (count == 0) return;
    const ByteSpan part = out.body.bytes().subspan(first * wire_bytes, count * wire_bytes);
    encryptor.pack_wires(part, first, count);
    written(part);
  });
}

}  // namespace

Ciphertext encrypt(const AuthorityRows& key, const Digest& authority, const policy::WireValues& values,
                   const Seed& seed) {
  Ciphertext ciphertext = room_for(key, values);
  fill(ciphertext, key, authority, seed, [](ByteView) {});
  return ciphertext;
}

std::pair<Ciphertext, Digest> encrypt_and_hash(const AuthorityRows& key, const Digest& authority,
                                               const policy::WireValues& values, const Seed& seed) {
  Ciphertext ciphertext = room_for(key, values);
  TrailingHash hash(ciphertext.body.bytes());
  fill(ciphertext, key, authority, seed, hash.listener());
  return {std::move(ciphertext), hash.finish()};
}

}  // namespace latcrypt::bgg
