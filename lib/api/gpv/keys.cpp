#include "api/gpv/keys.hpp"

#include "core/reading.hpp"

namespace latcrypt::api::gpv {
namespace {

Digest hash_for(std::string_view use, const Label& key, ByteView salt, const Digest& statement) {
  return Transcript(use).add(key.fingerprint).add(salt).add(statement).digest();
}

}  // namespace

file::Value params_value() {
  const math::Params& params = math::Params::standard();
  return gadget_params(params.gadget).set("width", static_cast<std::int64_t>(params.widths.preimage));
}

std::shared_ptr<math::Verifier> Public::on(const std::shared_ptr<Backend>& backend) const {
  return about(origin, [&] {
    return expanded_.on(backend,
                        [&] { return math::Verifier(*backend, math::Params::standard(), lattice_key()); });
  });
}

std::shared_ptr<math::Signer> Signing::on(const std::shared_ptr<Backend>& backend) const {
  return about(origin, [&] {
    return expanded_.on(backend, [&] {
      return math::Signer(*backend, math::Params::standard(), {key()->lattice_key(), Seed::from(secret)});
    });
  });
}

bool Public::verifies(Engine& engine, std::string_view use, const Digest& statement,
                      ByteView signature) const {
  require_shape(signature.size() == kSignatureBytes);
  return on(backend_of(engine))
      ->verify(hash_for(use, label, signature.last(sizeof(math::Salt)), statement),
               signature.first(signature.size() - sizeof(math::Salt)));
}

Bytes Signing::sign(Engine& engine, std::string_view use, const Digest& statement) const {
  const auto signer = on(backend_of(engine));
  const math::Nonce nonce = signer->nonce();
  const math::Salt salt = nonce.salt();
  Bytes signature = signer->sign(hash_for(use, label, salt, statement), nonce);
  signature.insert(signature.end(), salt.begin(), salt.end());
  return signature;
}

}  // namespace latcrypt::api::gpv
