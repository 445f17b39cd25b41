#include <algorithm>

#include "bgg_files/ciphertext.hpp"
#include "bgg_files/keys.hpp"
#include "keypolicy/diagram.hpp"

namespace latcrypt::bgg::files {
namespace {

keypolicy::Decapsulation result_of(const Received& received, const Decapsulated& opened) {
  return {keys_of(opened.seed, received.digest, received.lattice.evaluated), opened.valid, received.digest,
          [values = received.lattice.values] { return keypolicy::Record{values}; }};
}

keypolicy::Decapsulation check_in_full(Receiver& receiver, const Received& received) {
  receiver.public_key->before_encrypting();
  Decrypted opened = receiver.decryptor.decrypt(received.lattice);
  // Signatures name a ciphertext by its digest. Were the header's believed, whoever can open a signed file
  // could wrap its content under other attributes and keep the signature.
  if (received.lattice.evaluated) {
    opened.valid &=
        same_bytes(digest_of(received.lattice.values, received.head_hash, opened.body_hash), received.digest);
  }
  return result_of(received, opened);
}

}  // namespace

Receiver::Receiver(const std::shared_ptr<Backend>& backend, const Public& authority, PolicyKey policy_key)
    : public_key(authority.on(backend)),
      key(std::move(policy_key)),
      decryptor(public_key->key, authority.authority(), key) {
  decryptor.cache_plan(kCacheBytes);
}

keypolicy::Decapsulation Master::decapsulate(api::Engine& engine, const api::Label& ciphertext,
                                             file::Reader& reader,
                                             const api::DecryptFields& /*settings*/) const {
  const Params& params = key()->params();
  const auto backend =
      engine.backend({.each = wires_work(params, params.wires()), .hashed_bytes = hashed_bytes(params)});
  Received received = read_lattice(reader, ciphertext, *backend, params);
  // C_f is zero under the policy that always holds. The C_f of another policy plays no part.
  if (received.lattice.evaluated) std::ranges::fill(received.lattice.body.bytes(), 0);
  return check_in_full(*expanded_.on(backend, [&] { return Receiver(backend, *key(), sample(backend, {})); }),
                       received);
}

void User::expect_addressed(const api::Label& ciphertext, file::Reader& reader) const {
  const bool evaluated = ciphertext.kind == api::Kind::evaluated_ciphertext;
  if (!diagram_.walk(read_values(reader.header(), key()->params())).accepted) {
    throw Error(Cause::denied, "its attributes do not satisfy the key's policy");
  }
  if (evaluated && reader.header()["policy_id"].digest() != keypolicy::policy_id(diagram_)) {
    throw Error(Cause::denied,
                "it was evaluated under another policy than the key's; use the whole ciphertext");
  }
}

keypolicy::Decapsulation User::decapsulate(api::Engine& engine, const api::Label& ciphertext,
                                           file::Reader& reader, const api::DecryptFields& settings) const {
  const Params& params = key()->params();
  const bool evaluated = ciphertext.kind == api::Kind::evaluated_ciphertext;
  expect_addressed(ciphertext, reader);

  // A whole ciphertext has met no proxy, so it is always checked in full.
  const bool trusting = evaluated && settings.trust_proxy;
  const auto backend =
      engine.backend(trusting ? api::Work{.each = wires_work(params, 2)}
                              : api::Work{.once = nodes_work(params, diagram_.nodes.size()),
                                          .each = 2 * wires_work(params, params.wires()),
                                          .hashed_bytes = evaluated ? 0 : hashed_bytes(params)});
  const Received received = read_lattice(reader, ciphertext, *backend, params);
  const ProgressScope progress = engine.watch("evaluating the policy");
  const auto receiver = expanded_.on(backend, [&] {
    const Algebra& algebra = key()->on(backend)->key.wires().algebra();
    return Receiver(backend, *key(),
                    {diagram_, algebra.unpack<Form::ntt>(secret), algebra.unpack<Form::ntt>(b_f_)});
  });
  return trusting ? result_of(received, receiver->decryptor.decrypt_trusting_proxy(received.lattice))
                  : check_in_full(*receiver, received);
}

}  // namespace latcrypt::bgg::files
