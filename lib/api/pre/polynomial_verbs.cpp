// This file defines the public functions of latcrypt/pre.hpp that work on whole polynomials.

#include <algorithm>

#include "api/pre/keys.hpp"
#include "api/pre/polynomials.hpp"
#include "latcrypt/pre.hpp"

namespace latcrypt::pre {
namespace {

using namespace api::pre;

/// Returns the metadata of a sum or a product. The caller fills in its noise.
Metadata combined(const PolynomialsState& left, const PolynomialsState& right) {
  if (left.params != &Params::gsw() || right.params != &Params::gsw()) {
    throw Error(Cause::request, "only pre-gsw ciphertexts can be added and multiplied");
  }
  if (left.label.fingerprint != right.label.fingerprint) {
    throw Error(Cause::denied, "the two are encrypted for different keys; re-encrypt one of them first");
  }
  if (left.lattice.count != right.lattice.count) {
    throw Error(Cause::request, "the two hold different numbers of polynomials");
  }
  return {left.label, left.params, std::max(left.hops, right.hops)};
}

std::shared_ptr<PolynomialsState> allocate_result(Context& context, Metadata metadata, const api::Work& work,
                                                  std::size_t count) {
  return std::make_shared<PolynomialsState>(std::move(metadata), context.engine().backend(work), count);
}

}  // namespace

std::size_t plaintext_bytes(const PublicKey& key) { return as_public(key).params().ring().n() / 8; }

Polynomials encrypt(Context& context, const PublicKey& key, ByteView plaintexts) {
  const Public& state = as_public(key);
  const Params& params = state.params();
  const std::size_t each = plaintext_bytes(key);
  if (plaintexts.empty() || plaintexts.size() % each != 0) {
    throw Error(Cause::request, std::to_string(plaintexts.size()) +
                                    " bytes are not one or more polynomials of " + std::to_string(each) +
                                    " bytes");
  }
  const std::size_t count = plaintexts.size() / each;
  const auto out =
      allocate_result(context, {state.label.as(api::Kind::ciphertext), &params, 0, GswNoise::fresh(params)},
                      crypt_work(params, count), count);
  // Equal coins would show the difference of two plaintexts. The plaintexts are the only secret at hand.
  const Seed coins = hedged_seed("pre polynomials", plaintexts, state.label.fingerprint);
  encrypt(out->lattice, *state.on(out->backend), plaintexts, coins);
  return Polynomials(out);
}

Polynomials reencrypt(Context& context, const SecretKey& key, const Polynomials& in) {
  const ReencryptionKey& state = as_reencryption_key(key);
  const Params& params = state.params();
  in.state().label.expect_from(state.label);
  state.expect_reencryptable(in.state().label, in.hops());
  Metadata metadata{in.state().label, &params, in.hops() + 1, in.state().noise.after_hop(params)};
  metadata.label.fingerprint = state.recipient();
  const auto out = allocate_result(context, std::move(metadata), switch_work(params, in.size()), in.size());
  reencrypt(out->lattice, *state.on(out->backend), in.state().lattice,
            state.hop_coins(in.state().lattice.c1));
  return Polynomials(out);
}

SecretBytes decrypt(Context& context, const SecretKey& key, const Polynomials& in) {
  const Private& state = as_private(key);
  in.state().label.expect_from(state.label);
  state.expect_opens(in.state().label);
  SecretBytes plaintexts(in.size() * plaintext_bytes(state.public_key()));
  decrypt(plaintexts, *state.on(context.engine().backend(crypt_work(state.params(), in.size()))),
          in.state().lattice);
  return plaintexts;
}

Polynomials add(Context& context, const Polynomials& left, const Polynomials& right) {
  Metadata metadata = combined(left.state(), right.state());
  metadata.noise = GswNoise::sum(left.state().noise, right.state().noise);
  const auto out =
      allocate_result(context, std::move(metadata), crypt_work(Params::gsw(), left.size()), left.size());
  add(out->lattice, *out->backend, Params::gsw(), left.state().lattice, right.state().lattice);
  return Polynomials(out);
}

Polynomials multiply(Context& context, const Polynomials& left, const Polynomials& right) {
  Metadata metadata = combined(left.state(), right.state());
  metadata.noise = GswNoise::product(Params::gsw(), left.state().noise, right.state().noise);
  const auto out =
      allocate_result(context, std::move(metadata), switch_work(Params::gsw(), left.size()), left.size());
  multiply(out->lattice, *out->backend, Params::gsw(), left.state().lattice, right.state().lattice);
  return Polynomials(out);
}

}  // namespace latcrypt::pre
