// This file defines the public functions of latcrypt/gpv.hpp.

#include <unistd.h>

#include "api/gpv/keys.hpp"
#include "api/gpv/message.hpp"
#include "api/gpv/signature.hpp"
#include "api/gpv/signing_queue.hpp"
#include "core/batch_statement.hpp"
#include "core/reading.hpp"
#include "latcrypt/gpv.hpp"

namespace latcrypt {

struct api::PreparedState {
  Label key;
  pid_t process;
  std::shared_ptr<const latcrypt::gpv::Signer> signer;  ///< Keeps the perturbation's back end alive.
  lattice::Perturbation perturbation;
};

namespace gpv {
namespace {

using namespace api::gpv;
using api::Kind;
using api::state_as;

std::string short_name(const Digest& fingerprint) { return to_hex(ByteView(fingerprint).first(8)); }

}  // namespace

Prepared::Prepared(std::unique_ptr<api::PreparedState> state) : state_(std::move(state)) {}
Prepared::Prepared(Prepared&&) noexcept = default;
Prepared& Prepared::operator=(Prepared&&) noexcept = default;
Prepared::~Prepared() = default;

std::unique_ptr<api::PreparedState> Prepared::take() && {
  if (!state_ || state_->process != getpid()) {
    throw Error(Cause::request, "a prepared signature serves once, in the process that prepared it");
  }
  return std::move(state_);
}

KeyPair setup(Context& context) {
  const Params& params = Params::standard();
  const lattice::Authority made =
      lattice::make_authority(*backend_of(context.engine()), params.gadget, params.widths, Seed::random());
  return api::key_pair(std::make_shared<Signing>(std::make_shared<Public>(made.lattice_key)),
                       made.trapdoor_seed.bytes);
}

std::vector<Prepared> prepare(Context& context, const SecretKey& key, std::size_t count) {
  const auto& state = as_signing(key);
  const auto backend = backend_of(context.engine());
  const std::shared_ptr<const Signer> signer = state.on(backend);
  std::vector<Prepared> all;
  all.reserve(count);
  for (std::size_t i = 0; i < count; ++i) all.emplace_back(nullptr);
  backend->threads().for_each(count, [&](std::size_t i) {
    all[i] = Prepared(std::make_unique<api::PreparedState>(
        api::PreparedState{state.label, getpid(), signer, signer->prepare(signer->nonce().seed)}));
  });
  return all;
}

void sign(Context& context, Prepared prepared, Source& message, Sink& signature, const SignOptions& options) {
  const std::unique_ptr<api::PreparedState> state = std::move(prepared).take();
  Salt salt;
  fill_random(salt);
  const Digest hash = hash_to_sign(context.engine(), state->key, salt, message);
  Signature{salt, state->signer->sign(hash, std::move(state->perturbation))}.write(state->key, signature,
                                                                                   options.armor);
}

void sign(Context& context, const SecretKey& key, Source& message, Sink& signature,
          const SignOptions& options) {
  SigningQueue queue(context.engine(), key, options);
  queue.push(message);
  queue.pop(signature);
}

BatchSigner::BatchSigner(Context& context, const SecretKey& key, const SignOptions& options)
    : queue_(std::make_unique<SigningQueue>(context.engine(), key, options)) {}
BatchSigner::BatchSigner(BatchSigner&&) noexcept = default;
BatchSigner& BatchSigner::operator=(BatchSigner&&) noexcept = default;
BatchSigner::~BatchSigner() = default;

void BatchSigner::push(Source& message) { queue_->push(message); }
void BatchSigner::pop(Sink& signature) { queue_->pop(signature); }

void verify(Context& context, const PublicKey& key, Source& message, Source& signature) {
  verify(context, {&key, 1}, message, signature);
}

std::size_t verify(Context& context, std::span<const PublicKey> keys, Source& message, Source& signature) {
  if (keys.empty()) throw Error(Cause::request, "no key was given");
  for (const PublicKey& key : keys) key.state().expect(kScheme, Kind::public_key);
  std::size_t index = 0;
  const Signature stored = api::read_file(signature, [&](const api::Label& label, file::Reader& reader) {
    Signature read = Signature::read(label, reader);
    while (index < keys.size() && keys[index].state().label.fingerprint != label.fingerprint) ++index;
    if (index == keys.size()) {
      const std::string given = keys.size() == 1 ? "the key " + short_name(keys[0].state().label.fingerprint)
                                                 : std::to_string(keys.size()) + " others";
      throw Error(Cause::denied, "names the key " + short_name(label.fingerprint) +
                                     " as its signer, but was given " + given);
    }
    return read;
  });
  const auto& state = state_as<Public>(keys[index], kScheme, Kind::public_key);
  const auto verifier = state.on(backend_of(context.engine()));
  if (!verifier->verify(hash_message(context.engine(), state.label, stored.salt, message), stored.vector)) {
    const std::string subject = message.name().empty() ? "the message" : message.name();
    throw api::named(signature.name(),
                     Error(Cause::damaged, "not a good signature of " + subject +
                                               ": one of the two was changed, or it is forged"));
  }
  return index;
}

}  // namespace gpv

Bytes api::sign_batch_statement(Context& context, const SecretKey& key, ByteView statement) {
  require_shape(is_batch_statement(statement));
  const gpv::Signing& state = gpv::as_signing(key);
  const auto signer = state.on(gpv::backend_of(context.engine()));
  const gpv::math::Nonce nonce = signer->nonce();
  MemorySource message(statement);
  const Digest hash = gpv::hash_message(context.engine(), state.label, nonce.salt(), message);
  MemorySink file;
  gpv::Signature{nonce.salt(), signer->sign(hash, nonce)}.write(state.label, file, /*armor=*/false);
  return {file.bytes().begin(), file.bytes().end()};
}

}  // namespace latcrypt
