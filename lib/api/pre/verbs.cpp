// This file defines the public functions of latcrypt/pre.hpp that work on keys and files.

#include "api/pre/ciphertext.hpp"
#include "api/pre/file_queue.hpp"
#include "api/pre/keys.hpp"
#include "latcrypt/pre.hpp"
#include "pre/encapsulation.hpp"

namespace latcrypt::pre {
namespace {

using namespace api::pre;

const Params& params_for(ParameterSet set) {
  if (set == ParameterSet::compact) return Params::compact();
  return set == ParameterSet::gsw ? Params::gsw() : Params::flooded();
}

std::string describe_key(const api::FileState& key, const Params& params, const std::string& role) {
  return (key.origin.empty() ? role : key.origin) + " has " + full_name(params);
}

}  // namespace

KeyPair setup(Context& context, ParameterSet set) {
  const Params& params = params_for(set);
  const Seed seed = Seed::random();
  const auto key = std::make_shared<const Public>(
      params, public_key_of(*context.engine().backend(crypt_work(params, 1)), params, seed));
  return api::key_pair(std::make_shared<Private>(key), seed.bytes);
}

SecretKey keygen(Context& context, const SecretKey& delegator, const PublicKey& recipient) {
  const Private& from = as_private(delegator);
  const Public& to = as_public(recipient);
  const Params& params = from.params();
  if (&params != &to.params()) {
    throw Error(Cause::request, describe_key(from, params, "the delegator") + ", but " +
                                    describe_key(to, to.params(), "the recipient") +
                                    "; both parties need the same parameters");
  }
  if (from.label.fingerprint == to.label.fingerprint) {
    throw Error(Cause::request,
                "the recipient's key is the delegator's own; to rotate a key, make a new key pair first");
  }
  const auto backend = context.engine().backend(switch_work(params, 1));
  const auto key = std::make_shared<ReencryptionKey>(
      from.label.fingerprint,
      std::make_shared<Public>(params, Bytes(to.stored().begin(), to.stored().end())));
  key->secret.resize(key->secret_size());
  // Two keys from equal coins would show the proxy a delegator's secret.
  const Seed coins = hedged_seed("pre re-encryption key", from.secret, to.label.fingerprint);
  pack(key->secret, switch_matrix(*from.on(backend), *to.on(backend), coins));

  if (params.flood_bits() == 0) {
    context.engine().log(LogLevel::warning,
                         full_name(params) +
                             " has no noise flooding: a recipient of a few re-encrypted files "
                             "can work out the delegator's secret key; the default pre-bv has it");
  }
  return SecretKey(key);
}

void encrypt(Context& context, const PublicKey& key, Source& in, Sink& out, const EncryptOptions& options) {
  encrypt(context, key, EncryptSettings(options), in, out);
}

void encrypt(Context& context, const PublicKey& key, const EncryptSettings& settings, Source& in, Sink& out) {
  const Public& state = as_public(key);
  const auto backend = context.engine().backend(crypt_work(state.params(), 1));
  const Seed seed = Seed::random();
  const PackedBuffer lattice(*backend, state.params(), 1, kSeedBits);
  encapsulate(lattice, *state.on(backend), state.label.fingerprint, seed);

  file::Writer writer(state.label.as(api::Kind::ciphertext).header());
  mark_fresh(writer.header());
  add_sections(writer, lattice);
  api::write_ciphertext(context.engine(), keys_of(seed, state.label), writer, in, out, settings);
}

void reencrypt(Context& context, const SecretKey& key, Source& in, Sink& out,
               const ReencryptOptions& options) {
  FileQueue queue(context.engine(), key, options);
  queue.push(in);
  queue.pop(out);
}

Reencryptor::Reencryptor(Context& context, const SecretKey& key, const ReencryptOptions& options)
    : queue_(std::make_unique<FileQueue>(context.engine(), key, options)) {}
Reencryptor::Reencryptor(Reencryptor&&) noexcept = default;
Reencryptor& Reencryptor::operator=(Reencryptor&&) noexcept = default;
Reencryptor::~Reencryptor() = default;

std::size_t Reencryptor::batch_size() const { return queue_->batch_size(); }
void Reencryptor::push(Source& in) { queue_->push(in); }
void Reencryptor::pop(Sink& out) { queue_->pop(out); }

}  // namespace latcrypt::pre
