#include "api/kpabe/ciphertext.hpp"
#include "api/kpabe/diagram.hpp"
#include "api/kpabe/keys.hpp"

namespace latcrypt::api::kpabe {

User::Receiver::Receiver(const std::shared_ptr<Backend>& backend, const User& user)
    : public_key(user.key()->on(backend)),
      key{user.diagram_, public_key->key.wires().algebra().unpack<Form::ntt>(user.secret),
          public_key->key.wires().algebra().unpack<Form::ntt>(user.b_f_)},
      decryptor(public_key->key, user.key()->authority(), key) {
  decryptor.cache_plan(kCacheBytes);
}

void User::decrypt(Engine& engine, const Label& ciphertext, file::Reader& reader, Sink& out,
                   const DecryptFields& options) const {
  const math::Params& params = key()->params();
  const bool evaluated = ciphertext.kind == Kind::evaluated_ciphertext;
  if (!diagram_.walk(read_values(reader.header(), params)).accepted) {
    throw Error(Cause::denied, "its attributes do not satisfy the key's policy");
  }
  if (evaluated && reader.header()["policy_id"].digest() != policy_id(diagram_)) {
    throw Error(Cause::denied,
                "it was evaluated under another policy than the key's; use the whole ciphertext");
  }

  // A whole ciphertext has met no proxy, so it is always checked in full.
  const bool trusting = evaluated && options.trust_proxy;
  const auto backend = engine.backend(trusting ? Work{.each = wires_work(params, 2)}
                                               : Work{.once = nodes_work(params, diagram_.nodes.size()),
                                                      .each = 2 * wires_work(params, params.wires())});
  const Received received = read_lattice(reader, ciphertext, *backend, params);
  const ProgressScope progress = engine.watch("evaluating the policy");
  const auto receiver = expanded_.on(backend, [&] { return Receiver(backend, *this); });
  if (!trusting) receiver->public_key->before_encrypting();
  const math::Decapsulated opened = trusting ? receiver->decryptor.decrypt_trusting_proxy(received.lattice)
                                             : receiver->decryptor.decrypt(received.lattice);
  open_ciphertext(envelope_of(opened.seed, received.digest, evaluated), opened.valid, reader, out);
}

}  // namespace latcrypt::api::kpabe
