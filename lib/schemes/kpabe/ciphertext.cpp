#include "kpabe/ciphertext.hpp"

#include <algorithm>
#include <vector>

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

// The parts are hashed apart, so that threads can share the work.
Digest ciphertext_hash(ThreadPool& threads, const Params& params, const Ciphertext& whole) {
  const std::size_t wire_bytes = params.wire_bytes();
  require_shape(!whole.evaluated && whole.body.size() == params.wires() * wire_bytes);
  std::vector<Digest> parts(1 + params.wires());
  threads.for_each(parts.size(), [&](std::size_t i) {
    parts[i] =
        sha256(i == 0 ? whole.head.bytes() : whole.body.bytes().subspan((i - 1) * wire_bytes, wire_bytes));
  });
  Transcript transcript("latcrypt kpabe ciphertext");
  transcript.add(whole.values);
  for (const Digest& part : parts) transcript.add(part);
  return transcript.digest();
}

}  // namespace latcrypt::kpabe
