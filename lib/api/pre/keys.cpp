#include "api/pre/keys.hpp"

#include "core/reading.hpp"
#include "latcrypt/reason.hpp"

namespace latcrypt::api::pre {
namespace {

std::string short_id(const Digest& fingerprint) { return to_hex(ByteView(fingerprint).first(8)); }

// A fingerprint covers the parameters, so a file that has the key's fingerprint and other parameters is
// damaged.
void expect_same_params(const Label& ciphertext, const math::Params& params) {
  if (&params_of(ciphertext) != &params) ciphertext.params.refuse();
}

template <class State>
const State& expect_state(const FileState& state, std::string_view wanted) {
  const auto* own = dynamic_cast<const State*>(&state);
  if (own == nullptr) state.refuse(wanted);
  return *own;
}

}  // namespace

Public::Public(const math::Params& params, Bytes stored) : params_(params), stored_(std::move(stored)) {
  label = {Kind::public_key, std::string(scheme_name(params)), params_value(params), {}, {}};
  label.fingerprint = Transcript("latcrypt pre fingerprint")
                          .add(label.scheme)
                          .add(label.params.canonical())
                          .add(stored_)
                          .digest();
}

std::shared_ptr<Public> Public::read(const math::Params& params, const Digest& fingerprint,
                                     file::Reader& reader) {
  auto key = std::make_shared<Public>(params, reader.read("public", params.public_key_bytes()));
  if (key->label.fingerprint != fingerprint) {
    throw Error(Cause::damaged, "damaged: the key does not match its fingerprint");
  }
  return key;
}

std::shared_ptr<math::EncryptionKey> Public::on(const std::shared_ptr<Backend>& backend) const {
  return about(origin, [&] {
    return expanded_.on(backend, [&] { return math::EncryptionKey(*backend, params_, stored_); });
  });
}

void Private::expect_opens(const Label& ciphertext) const {
  if (ciphertext.fingerprint != label.fingerprint) {
    throw Error(Cause::denied, "it is encrypted for the key " + short_id(ciphertext.fingerprint) +
                                   ", but this is the key " + short_id(label.fingerprint));
  }
  expect_same_params(ciphertext, params());
}

std::shared_ptr<math::DecryptionKey> Private::on(const std::shared_ptr<Backend>& backend) const {
  return expanded_.on(backend, [&] {
    const Seed seed = Seed::from(secret);
    if (!same_bytes(math::public_key_of(*backend, params(), seed), key()->stored())) {
      throw named(origin, {Cause::damaged, "damaged: the key's secret does not fit its public part"});
    }
    return math::DecryptionKey(*backend, params(), seed);
  });
}

ReencryptionKey::ReencryptionKey(const Digest& delegator, std::shared_ptr<const Public> recipient)
    : recipient_(std::move(recipient)) {
  label = recipient_->label.as(Kind::reencryption_key);
  label.fingerprint = delegator;
}

void ReencryptionKey::write(file::Writer& writer) const {
  writer.header().set("recipient", recipient());
  recipient_->write(writer);
}

void ReencryptionKey::expect_reencryptable(const Label& ciphertext, unsigned hops) const {
  if (ciphertext.fingerprint != label.fingerprint) {
    const bool backwards = ciphertext.fingerprint == recipient();
    throw Error(Cause::denied,
                backwards ? "it is for this key's recipient already; a re-encryption key works one way only"
                          : "it is encrypted for the key " + short_id(ciphertext.fingerprint) +
                                ", but the re-encryption key is from the key " + short_id(label.fingerprint));
  }
  expect_same_params(ciphertext, params());
  if (hops >= params().hop_limit()) {
    throw Error(Cause::request, "it has reached the hop limit of " + std::to_string(params().hop_limit()) +
                                    " for " + full_name(params()) + "; decrypt it and encrypt it afresh");
  }
}

std::shared_ptr<math::SwitchKey> ReencryptionKey::on(const std::shared_ptr<Backend>& backend) const {
  return about(origin, [&] {
    return expanded_.on(backend, [&] {
      return math::SwitchKey{{*backend, params(), recipient_->stored()},
                             Algebra(*backend, params().ring()).unpack<Form::ntt>(secret)};
    });
  });
}

Seed ReencryptionKey::hop_coins(ByteView inputs) const {
  // A hop without a flood reads no coins.
  if (params().flood_bits() == 0) return {};
  // The matrix is pseudorandom, so its start is secret enough. Hashing all of it would cost more than the
  // hop.
  constexpr std::size_t kSecretBytes = 256;
  return hedged_seed("pre hop", ByteView(secret).first(kSecretBytes), inputs);
}

const Public& as_public(const PublicKey& key) {
  return expect_state<Public>(key.state(), "a public key (pre-bv or pre-gsw)");
}

const Private& as_private(const SecretKey& key) {
  return expect_state<Private>(key.state(), "a secret key (pre-bv or pre-gsw)");
}

const ReencryptionKey& as_reencryption_key(const SecretKey& key) {
  if (const auto* own = dynamic_cast<const ReencryptionKey*>(&key.state())) return *own;
  const Error wrong_kind = key.state().label.unwanted("a re-encryption key");
  throw named(key.state().origin,
              DetailedError(wrong_kind.cause(), wrong_kind.what(), Reason::not_reencryption_key));
}

}  // namespace latcrypt::api::pre
