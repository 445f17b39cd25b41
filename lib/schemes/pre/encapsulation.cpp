#include "pre/encapsulation.hpp"

namespace latcrypt::pre {

void encapsulate(const Packed& out, const EncryptionKey& key, const Digest& fingerprint, const Seed& seed) {
  encrypt(out, key, seed.bytes, Transcript("latcrypt pre coins").add(seed).add(fingerprint).seed());
}

bool encapsulates(const Packed& in, const EncryptionKey& key, const Digest& fingerprint, const Seed& seed) {
  const PackedBuffer again(key.algebra().backend(), key.params(), in.count, in.length);
  encapsulate(again, key, fingerprint, seed);
  const auto same_c0 = static_cast<unsigned>(same_bytes(again.c0, in.c0));
  const auto same_c1 = static_cast<unsigned>(same_bytes(again.c1, in.c1));
  return (same_c0 & same_c1) != 0;
}

}  // namespace latcrypt::pre
