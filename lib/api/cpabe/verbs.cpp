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
  return state.keygen(context.engine(),
                      api::encode_record(context.engine(), state.key()->schema().state().schema, attributes));
}

void encrypt(Context& context, const latcrypt::PublicKey& key, const Policy& policy, Source& in, Sink& out,
             const EncryptOptions& options) {
  encrypt(context, key, policy, EncryptSettings(options), in, out);
}

void encrypt(Context& context, const latcrypt::PublicKey& key, const Policy& policy,
             const EncryptSettings& settings, Source& in, Sink& out) {
  const auto& state = state_as<Public>(key, kScheme, Kind::public_key);
  encrypt_for(context.engine(), state, clauses_of(state, policy), in, out, settings);
}

}  // namespace latcrypt::cpabe
