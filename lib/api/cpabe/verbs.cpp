// This file defines the public functions of latcrypt/cpabe.hpp.

#include "api/cpabe/clauses.hpp"
#include "api/cpabe/keys.hpp"
#include "core/policy.hpp"
#include "latcrypt/cpabe.hpp"

// In this namespace a bare PublicKey is the scheme's own; the API's handle is written in full.
namespace latcrypt::cpabe {

using namespace api::cpabe;
using api::Kind;
using api::state_as;

KeyPair setup(Context& context, const Schema& schema) {
  schema.state().schema.require_no_texts();
  schema.state().schema.require_none_restricted();
  const Params params = Params::for_bits(schema.bits());
  const lattice::Authority made = lattice::make_authority(*context.engine().backend({}), params.gadget,
                                                          lattice::Widths::of(params.gadget), Seed::random());
  return api::key_pair(std::make_shared<Master>(std::make_shared<Public>(params, schema, made.lattice_key)),
                       made.trapdoor_seed.bytes);
}

KeyPair extend(const SecretKey& master, const Schema& schema) {
  const Public& old = *state_as<Master>(master, kScheme, Kind::master_key).key();
  old.schema().state().schema.check_extension(schema.state().schema);
  schema.state().schema.require_none_restricted();
  return api::key_pair(
      std::make_shared<Master>(std::make_shared<Public>(old.params(), schema, old.lattice_key())),
      master.state().secret);
}

SecretKey keygen(Context& context, const SecretKey& master, const std::vector<std::string>& attributes) {
  const auto& state = state_as<Master>(master, kScheme, Kind::master_key);
  const auto& key = state.key();
  const auto user = std::make_shared<User>(
      key, api::encode_record(context.engine(), key->schema().state().schema, attributes));
  const auto backend = context.engine().backend(clauses_work(key->params(), 1));
  const auto trapdoor = state.on(backend);
  user->secret.resize(user->secret_size());
  const policy::Bits bits = user->bits();
  const Seed coins = hedged_seed("cpabe key", state.secret, bits);
  pack(user->secret, keygen(*key->on(backend), *trapdoor, bits, coins).omega);
  return SecretKey(user);
}

void encrypt(Context& context, const latcrypt::PublicKey& key, const Policy& policy, Source& in, Sink& out,
             const EncryptOptions& options) {
  const auto& state = state_as<Public>(key, kScheme, Kind::public_key);
  const auto clauses =
      policy::cover(state.schema().state().schema, api::compiled_over(state.schema(), policy).diagram);
  if (!clauses) {
    throw Error(
        Cause::request,
        "the policy takes over 256 clauses, each a whole encapsulation in the file, or too long to find "
        "them; an 'and' "
        "multiplies the clauses of its parts, so use fewer ranges, 'or's and 'K of's under one, or use "
        "kpabe");
  }
  const auto backend = context.engine().backend(clauses_work(state.params(), clauses->size()));
  const auto expanded = state.on(backend);
  const auto fill = [&](std::size_t index, const Seed& seed, ByteSpan slot, const OnWritten& written) {
    encrypt(*expanded, index, (*clauses)[index], seed, slot, written);
  };
  api::encrypt_slots(context.engine(), *backend, state.label, readers_of(state.params(), *clauses), fill, in,
                     out, options);
}

}  // namespace latcrypt::cpabe
