#include "ipfe/encryptor.hpp"

#include "backend/slices.hpp"
#include "ipfe/keys.hpp"

namespace latcrypt::ipfe {

Encryptor::Encryptor(Backend& backend, const Params& params, const Seed& public_seed, ByteView packed_key)
    : params_(params),
      algebra_(backend, params.ring()),
      scale_(params.ring().q_over(params.plaintext_modulus())),
      a_(public_element(algebra_, public_seed)),
      pk_(algebra_.unpack<Form::ntt>(packed_key)) {
  require_shape(pk_.size() == params.length());
}

// ct_0 = a r + f_0, and ct_i = pk_i r + f_i + floor(q / K) x_i.
void Encryptor::encrypt(ByteSpan out, std::span<const std::int64_t> columns, const Seed& seed) const {
  const std::size_t rows = columns.size() / params_.length();
  require_shape(columns.size() == rows * params_.length() && out.size() == params_.ciphertext_bytes(rows));
  const Coins coins(seed);
  const Ntt r = to_ntt(algebra_.noise(params_.head_noise(), coins.stream("r"), 1));
  const std::size_t head_bytes = params_.key_bytes(1);
  pack(out.first(head_bytes), a_ * r + to_ntt(algebra_.noise(params_.head_noise(), coins.stream("f 0"), 1)));

  const Stream f = coins.stream("f");
  const auto send = [&](Coeffs ct, std::size_t first) {
    ct.add_noise(params_.body_noise(), f.at(first), rows);
    ct.add_integers(columns.subspan(first * rows, ct.size() * rows), scale_);
    const Packing packing(ct.ring(), rows);
    pack(out.subspan(head_bytes + packing.bytes(first), packing.bytes(ct.size())), ct, packing);
  };
  if (rows == 1) return send(constant_terms(pk_, r, params_.ring_for(1)), 0);
  Slices(algebra_.backend(), pk_.size(), algebra_.ring().element_bytes())
      .for_each(
          [&](std::size_t first, std::size_t count) { send(to_coeff(pk_.slice(first, count) * r), first); });
}

}  // namespace latcrypt::ipfe
