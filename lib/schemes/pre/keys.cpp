#include "pre/keys.hpp"

#include <algorithm>

#include "base/declassify.hpp"

namespace latcrypt::pre {
namespace {

Ntt public_element(const Algebra& algebra, const Seed& public_seed) {
  return algebra.uniform(Coins(public_seed).stream("a"), 1);
}

Ntt short_element(const Algebra& algebra, const Seed& secret, std::string_view label) {
  return to_ntt(algebra.noise(Params::key_noise(), Coins(secret).stream(label), 1));
}

}  // namespace

Bytes public_key_of(Backend& backend, const Params& params, const Seed& secret) {
  const Algebra algebra(backend, params.ring());
  const Seed public_seed = Transcript("latcrypt pre public seed").add(secret).seed();
  const Ntt b = short_element(algebra, secret, "e") -
                public_element(algebra, public_seed) * short_element(algebra, secret, "s");
  Bytes stored(params.public_key_bytes());
  std::ranges::copy(public_seed.bytes, stored.begin());
  pack(ByteSpan(stored).subspan(Seed::kSize), b);
  declassify(stored.data(), stored.size());  // The public key.
  return stored;
}

EncryptionKey::EncryptionKey(Backend& backend, const Params& params, ByteView stored)
    : params_(&params),
      algebra_(backend, params.ring()),
      columns_(algebra_),
      a_(public_element(algebra_, Seed::from(stored.first(Seed::kSize)))),
      b_(algebra_.unpack<Form::ntt>(stored.subspan(Seed::kSize))) {
  require_shape(b_.size() == 1);
}

Rows<Form::ntt> EncryptionKey::zeros(const Noise& noise, const RowCoins& coins, std::size_t count) const {
  const auto sample = [&](const Stream& stream) { return to_ntt(algebra_.noise(noise, stream, count)); };
  const Ntt v = sample(coins.v);
  return {v * b_ + sample(coins.e0), v * a_ + sample(coins.e1)};
}

DecryptionKey::DecryptionKey(Backend& backend, const Params& params, const Seed& secret)
    : params_(&params), s_(short_element({backend, params.ring()}, secret, "s")) {}

}  // namespace latcrypt::pre
