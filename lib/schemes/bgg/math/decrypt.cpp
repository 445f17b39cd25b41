#include "bgg_math/decrypt.hpp"

#include <algorithm>

#include "bgg_math/circuit.hpp"
#include "bgg_math/encryptor.hpp"

// Every check runs to its end and is combined with `&=`: which one failed would be an oracle on the key.
namespace latcrypt::bgg {
namespace {

constexpr double kNormTolerance = 1.2;

}  // namespace

Decryptor::Decryptor(const AuthorityRows& public_key, const Digest& authority, const PolicyKey& key)
    : public_key_(&public_key), authority_(authority), key_(&key) {}

Coeffs Decryptor::phase(const Ciphertext& ciphertext, NttView c_f) const {
  const Algebra& algebra = public_key_->wires().algebra();
  const Packing message = public_key_->params().message_packing();
  const ByteView head = ciphertext.head.bytes();
  require_shape(head.size() == public_key_->params().head_bytes());
  const Ntt c_a = algebra.unpack<Form::ntt>(head.first(head.size() - message.bytes()));
  return algebra.unpack<Form::coeff>(head.last(message.bytes()), message) -
         to_coeff(dot(key_->alpha, join<Form::ntt>({c_a, c_f})));
}

Seed Decryptor::recover(const Ciphertext& ciphertext, NttView c_f) const {
  Seed seed;
  decode(seed.bytes, phase(ciphertext, c_f));
  return seed;
}

Ntt Decryptor::evaluate(const policy::WireValues& values, const WireSource& source) {
  const Wires& wires = public_key_->wires();
  const Params& params = wires.params();
  const std::size_t rows_bytes = key_->diagram.nodes.size() * params.k() * params.ring().element_bytes();
  if (std::exchange(used_, true) && !plan_ && rows_bytes < cache_bytes_) {
    plan_.emplace(wires, key_->diagram).cache_edges(cache_bytes_ - rows_bytes);
  }
  return plan_ ? plan_->evaluate(values, source) : policy_ciphertext(wires, key_->diagram, values, source);
}

Decrypted Decryptor::decrypt(const Ciphertext& ciphertext) {
  return ciphertext.evaluated ? decrypt_evaluated(ciphertext) : Decrypted{decrypt_whole(ciphertext)};
}

Decapsulated Decryptor::decrypt_whole(const Ciphertext& ciphertext) {
  const Wires& wires = public_key_->wires();
  const Seed seed = recover(ciphertext, evaluate(ciphertext.values, wires_of(wires, ciphertext)));

  const Encryptor again(*public_key_, authority_, ciphertext.values, seed);
  bool valid = same_bytes(again.head().bytes(), ciphertext.head.bytes());
  const std::size_t wire_bytes = wires.params().wire_bytes();
  valid &= wires.slices(ciphertext.values.size()).all([&](std::size_t first, std::size_t count) {
    return same_bytes(again.wires(first, count).bytes(),
                      ciphertext.body.bytes().subspan(first * wire_bytes, count * wire_bytes));
  });
  return {seed, valid};
}

// Accepting any C_f near the right one would give away its noise, and so the seed.
Decrypted Decryptor::decrypt_evaluated(const Ciphertext& ciphertext) {
  const Wires& wires = public_key_->wires();
  const Seed seed = recover(ciphertext, wires.algebra().unpack<Form::ntt>(ciphertext.body.bytes()));

  const auto [again, body_hash] = encrypt_and_hash(*public_key_, authority_, ciphertext.values, seed);
  const Ntt c_f = evaluate(ciphertext.values, wires_of(wires, again));
  bool valid = same_bytes(again.head.bytes(), ciphertext.head.bytes());
  valid &= same_bytes(packed(c_f).bytes(), ciphertext.body.bytes());
  return {{seed, valid}, body_hash};
}

Decapsulated Decryptor::decrypt_trusting_proxy(const Ciphertext& evaluated) const {
  require_shape(evaluated.evaluated);
  Ntt c_f = public_key_->wires().algebra().unpack<Form::ntt>(evaluated.body.bytes());
  const Seed seed = recover(evaluated, c_f);

  const Encryptor again(*public_key_, authority_, evaluated.values, seed);
  const double expected =
      public_key_->params().evaluated_width(key_->diagram.walk(evaluated.values).nodes.size());
  bool valid = same_bytes(again.head().bytes(), evaluated.head.bytes());
  valid &= within_width(to_coeff(std::move(c_f) - key_->b_f * again.s()), kNormTolerance * expected);
  return {seed, valid};
}

}  // namespace latcrypt::bgg
