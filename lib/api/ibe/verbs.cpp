// This file defines the public functions of latcrypt/ibe.hpp.

#include "api/ibe/identity.hpp"
#include "api/ibe/keys.hpp"
#include "latcrypt/ibe.hpp"

// In this namespace a bare PublicKey is the scheme's own; the API's handle is written in full.
namespace latcrypt::ibe {

using namespace api::ibe;
using api::Kind;
using api::state_as;

KeyPair setup(Context& context) {
  const auto backend = context.engine().backend({});
  const Gadget& gadget = standard_gadget();
  const lattice::Authority made =
      lattice::make_authority(*backend, gadget, lattice::Widths::of(gadget), Seed::random());
  const auto key = std::make_shared<const Public>(made.lattice_key);

  SecretBytes secret;
  for (const Seed& part : {made.trapdoor_seed, audit(key->expand(*backend), made.trapdoor_seed)}) {
    secret.insert(secret.end(), part.bytes.begin(), part.bytes.end());
  }
  return api::key_pair(std::make_shared<Master>(key), secret);
}

SecretKey keygen(Context& context, const SecretKey& master, std::string_view identity) {
  const auto& state = state_as<Master>(master, kScheme, Kind::master_key);
  const std::string normal = normal_identity(identity);
  const auto issuer = state.on(context.engine().backend({}));
  return api::key_pair(std::make_shared<User>(state.key(), normal), packed(issuer->keygen(normal)).bytes())
      .secret_key;
}

void encrypt(Context& context, const latcrypt::PublicKey& key, const std::vector<std::string>& identities,
             Source& in, Sink& out, const EncryptOptions& options) {
  encrypt(context, key, identities, EncryptSettings(options), in, out);
}

void encrypt(Context& context, const latcrypt::PublicKey& key, const std::vector<std::string>& identities,
             const EncryptSettings& settings, Source& in, Sink& out) {
  const auto& state = state_as<Public>(key, kScheme, Kind::public_key);
  const Recipients recipients = Recipients::of(identities);
  const auto backend = context.engine().backend(slots_work(recipients.identities.size()));
  const auto expanded = state.on(backend);
  const auto fill = [&](std::size_t index, const Seed& seed, ByteSpan slot, const OnWritten& /*written*/) {
    encrypt(*expanded, index, recipients.identities[index], seed, slot);
  };
  api::encrypt_slots(context.engine(), *backend, state.label, recipients.readers(), fill, in, out, settings);
}

}  // namespace latcrypt::ibe
