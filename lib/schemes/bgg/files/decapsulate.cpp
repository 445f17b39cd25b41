#include "bgg_files/ciphertext.hpp"
#include "bgg_files/keys.hpp"
#include "keypolicy/diagram.hpp"

namespace latcrypt::bgg::files {

User::Receiver::Receiver(const std::shared_ptr<Backend>& backend, const User& user)
    : public_key(user.key()->on(backend)),
      key{user.diagram_, public_key->key.wires().algebra().unpack<Form::ntt>(user.secret),
          public_key->key.wires().algebra().unpack<Form::ntt>(user.b_f_)},
      decryptor(public_key->key, user.key()->authority(), key) {
  decryptor.cache_plan(kCacheBytes);
}

keypolicy::Decapsulation User::decapsulate(api::Engine& engine, const api::Label& ciphertext,
                                           file::Reader& reader, const api::DecryptFields& settings) const {
  const Params& params = key()->params();
  const bool evaluated = ciphertext.kind == api::Kind::evaluated_ciphertext;
  if (!diagram_.walk(read_values(reader.header(), params)).accepted) {
    throw Error(Cause::denied, "its attributes do not satisfy the key's policy");
  }
  if (evaluated && reader.header()["policy_id"].digest() != keypolicy::policy_id(diagram_)) {
    throw Error(Cause::denied,
                "it was evaluated under another policy than the key's; use the whole ciphertext");
  }

  // A whole ciphertext has met no proxy, so it is always checked in full.
  const bool trusting = evaluated && settings.trust_proxy;
  const auto backend = engine.backend(trusting ? api::Work{.each = wires_work(params, 2)}
                                               : api::Work{.once = nodes_work(params, diagram_.nodes.size()),
                                                           .each = 2 * wires_work(params, params.wires())});
  const Received received = read_lattice(reader, ciphertext, *backend, params);
  const ProgressScope progress = engine.watch("evaluating the policy");
  const auto receiver = expanded_.on(backend, [&] { return Receiver(backend, *this); });
  const auto result = [&](const Decapsulated& opened) {
    return keypolicy::Decapsulation{keys_of(opened.seed, received.digest, evaluated), opened.valid,
                                    received.digest, [values = received.lattice.values] { return values; }};
  };
  if (trusting) return result(receiver->decryptor.decrypt_trusting_proxy(received.lattice));

  receiver->public_key->before_encrypting();
  Decrypted opened = receiver->decryptor.decrypt(received.lattice);
  // Signatures name a ciphertext by its digest. Were the header's believed, whoever can open a signed file
  // could wrap its content under other attributes and keep the signature.
  if (evaluated) {
    opened.valid &=
        same_bytes(digest_of(received.lattice.values, received.head_hash, opened.body_hash), received.digest);
  }
  return result(opened);
}

}  // namespace latcrypt::bgg::files
