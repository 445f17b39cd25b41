#include "kpabe/ciphertext.hpp"

#include <algorithm>

#include "kpabe/encryptor.hpp"

namespace latcrypt::kpabe {

Ciphertext encrypt(const PublicKey& key, const Digest& authority, const policy::WireValues& values,
                   const Seed& seed) {
  const Encryptor encryptor(key, authority, values, seed);
  const std::size_t wire_bytes = key.params().wire_bytes();
  Ciphertext ciphertext{values, encryptor.head(),
                        key.wires().algebra().backend().allocate_host(values.size() * wire_bytes)};
  for (std::size_t first = 0, slice = key.wires().slice(); first < values.size(); first += slice) {
    const std::size_t count = std::min(slice, values.size() - first);
    encryptor.pack_wires(ciphertext.body.bytes().subspan(first * wire_bytes, count * wire_bytes), first,
                         count);
  }
  return ciphertext;
}

}  // namespace latcrypt::kpabe
