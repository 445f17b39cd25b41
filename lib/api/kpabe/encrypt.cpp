#include "api/kpabe/ciphertext.hpp"
#include "api/kpabe/keys.hpp"

namespace latcrypt::api::kpabe {

void encrypt_values(Engine& engine, const Public& key, const policy::WireValues& values, Source& in,
                    Sink& out, const EncryptOptions& options) {
  const auto expanded = key.on(engine.backend({.each = wires_work(key.params(), values.size())}));
  expanded->before_encrypting();
  const Seed seed = Seed::random();
  const auto [whole, body_hash] = math::encrypt_and_hash(expanded->key, key.authority(), values, seed);

  file::Writer writer(key.label.as(Kind::ciphertext).header());
  const Digest digest = add_whole(writer, whole, body_hash);
  write_ciphertext(engine, envelope_of(seed, digest, /*evaluated=*/false), writer, in, out, options);
}

}  // namespace latcrypt::api::kpabe
