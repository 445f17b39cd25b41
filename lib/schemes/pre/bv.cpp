#include "pre/bv.hpp"

namespace latcrypt::pre::bv {
namespace {

/// rows + (b v + e_0, a v + e_1).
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

/// Rows whose phase under the recipient's secret is s c_1, for the delegator's s.
Rows<Form::ntt> switched(const SwitchKey& key, CoeffsView c1) {
  return key.recipient.columns().split(gadget_product(key.matrix, c1, key.recipient.params().gadget()));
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
  out.c0.add_noise(key.recipient.params().flood(), flood, length);
  return out;
}

}  // namespace latcrypt::pre::bv
