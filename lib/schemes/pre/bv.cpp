#include "pre/bv.hpp"

#include <array>
#include <cstdint>

namespace latcrypt::pre::bv {
namespace {

/// Returns rows + (b v + e_0, a v + e_1), which adds an encryption of zero to each row.
Ciphertext add_zeros(const EncryptionKey& key, Rows<Form::ntt>&& rows, std::size_t length,
                     const RowCoins& coins) {
  const Noise noise = Params::fresh_noise();
  const Ntt v = to_ntt(key.algebra().noise(noise, coins.v, rows.c0.size()));
  rows.c0.add_products(std::array{Factors{v, key.b()}});
  rows.c1.add_products(std::array{Factors{v, key.a()}});
  Ciphertext out{to_coeff(std::move(rows.c0)), to_coeff(std::move(rows.c1))};
  out.c0.add_noise(noise, coins.e0, length);
  out.c1.add_noise(noise, coins.e1);
  return out;
}

/// Returns rows whose phase under the recipient's secret is s c_1, for the delegator's s.
Rows<Form::ntt> switched(const SwitchKey& key, CoeffsView c1) {
  return key.recipient.columns().split(gadget_product(key.matrix, c1, key.recipient.params().gadget()));
}

/// Adds an integer that is exactly uniform in [-2^(bits - 1), 2^(bits - 1)) to the first `length`
/// coefficients of each element. Its low and its high half come from the parts `part` and `part + 1` of the
/// stream.
void add_uniform(Coeffs& out, unsigned bits, const Stream& stream, std::uint32_t part, std::size_t length) {
  Secret<std::int64_t> words(out.size() * length);
  const auto draw = [&](std::uint32_t from) {
    stream.fill_starts({reinterpret_cast<std::uint8_t*>(words.data()), words.size() * sizeof words[0]},
                       length * sizeof words[0], from);
  };
  const unsigned low_bits = bits / 2;
  const std::int64_t low_range = std::int64_t{1} << low_bits;
  draw(part);
  for (std::int64_t& word : words) word &= low_range - 1;
  Residues scale(out.ring().primes().size(), 1);
  out.add_integers(words, scale);

  // The shift keeps the sign, which centres the sum.
  draw(part + 1);
  for (std::int64_t& word : words) word >>= 64 - (bits - low_bits);
  for (std::size_t j = 0; j < scale.size(); ++j) scale[j] = out.ring().primes()[j].reduce_signed(low_range);
  out.add_integers(words, scale);
}

}  // namespace

Ciphertext encrypt(const EncryptionKey& key, CoeffsView encoded, std::size_t length, const RowCoins& coins) {
  const auto nothing = [&] { return key.algebra().zeros<Form::ntt>(encoded.size()); };
  Ciphertext out = add_zeros(key, {nothing(), nothing()}, length, coins);
  out.c0 += encoded;
  return out;
}

Coeffs phase(const DecryptionKey& key, Ciphertext&& in) {
  return to_coeff(to_ntt(std::move(in.c1)) * key.s()) + in.c0;
}

Ntt switch_matrix(const DecryptionKey& delegator, const EncryptionKey& recipient, const RowCoins& coins) {
  const Gadget& gadget = recipient.params().gadget();
  Rows<Form::ntt> rows = recipient.zeros(Params::key_noise(), coins, gadget.k());
  rows.c0 += delegator.s() * recipient.algebra().gadget_row(gadget);
  return join<Form::ntt>({rows.c0, rows.c1});
}

Ciphertext reencrypt(const SwitchKey& key, Ciphertext&& in) {
  Rows<Form::ntt> rows = switched(key, in.c1);
  return {to_coeff(std::move(rows.c0)) + in.c0, to_coeff(std::move(rows.c1))};
}

Ciphertext reencrypt_flooding(const SwitchKey& key, Ciphertext&& in, std::size_t length,
                              const RowCoins& coins, const Stream& flood) {
  Ciphertext out = add_zeros(key.recipient, switched(key, in.c1), length, coins);
  out.c0 += in.c0;
  const Params& params = key.recipient.params();
  const Noise gaussian = params.flood();
  out.c0.add_noise(gaussian, flood, length);
  // The Gaussian's sampler is precise to only about 2^-28, and the uniform term smooths its errors over. The
  // Gaussian has read one part of the stream for each of its levels.
  add_uniform(out.c0, params.uniform_flood_bits(), flood, gaussian.levels, length);
  return out;
}

}  // namespace latcrypt::pre::bv
