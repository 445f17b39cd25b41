#include "pre/gsw.hpp"

#include <vector>

namespace latcrypt::pre::gsw {
namespace {

constexpr std::size_t kTop = 0;
constexpr std::size_t kBottom = 1;

Ntt constant(const Algebra& algebra, std::int64_t value) { return to_ntt(algebra.embed({&value, 1}, 1)); }

Ciphertext encrypt_elements(const EncryptionKey& key, NttView m, const Noise& noise, const RowCoins& coins) {
  const Ntt g = key.algebra().gadget_row(key.params().gadget());
  const Ntt two = constant(key.algebra(), 2);
  const Rows<Form::ntt> z = key.zeros(noise, coins, m.size() * key.params().rows());
  return {sum_of_products({{z.c0, two}, {m, g * key.columns().unit(kTop)}}),
          sum_of_products({{z.c1, two}, {m, g * key.columns().unit(kBottom)}})};
}

/// Rearranges one ciphertext as four rows of k: c_0 and c_1 of its top rows, then of its bottom rows.
Ntt transposed(const Columns& columns, const Ciphertext& one) {
  return join<Form::ntt>({columns.take(one.c0, kTop), columns.take(one.c1, kTop),
                          columns.take(one.c0, kBottom), columns.take(one.c1, kBottom)});
}

/// Returns the first half of `matrix` times G^-1(c_0), plus its second half times G^-1(c_1).
Ciphertext apply(NttView matrix, const Gadget& gadget, const Columns& columns, Rows<Form::ntt>&& rows) {
  const std::size_t half = matrix.size() / 2;
  return columns.split(gadget_product(matrix.slice(0, half), to_coeff(std::move(rows.c0)), gadget) +
                       gadget_product(matrix.slice(half, half), to_coeff(std::move(rows.c1)), gadget));
}

}  // namespace

// floor(q/2) is -1/2 modulo q.
Ciphertext encrypt(const EncryptionKey& key, Coeffs&& encoded, const RowCoins& coins) {
  const Ntt m = to_ntt(std::move(encoded)) * constant(key.algebra(), -2);
  return encrypt_elements(key, m, Params::fresh_noise(), coins);
}

// The primes' lowest gadget entries add up to 1, so the phases of their top rows add up to m + 2 e. The
// factor floor(q/2) turns that into floor(q/2) m - e.
Coeffs phase(const DecryptionKey& key, const Ciphertext& in) {
  const Params& params = key.params();
  std::vector<std::int64_t> weights(params.rows());
  for (std::size_t i = 0; i < params.k(); ++i) {
    if (params.gadget().digits()[i].shift == 0)
      weights[2 * i + kTop] = static_cast<std::int64_t>(params.ring().narrow_q() / 2);
  }
  Ntt sums = key.algebra().zeros<Form::ntt>(in.c0.size() / params.rows());
  for (std::size_t i = 0; i < sums.size(); ++i) {
    const auto weighted = [&](NttView part) {
      return combine(weights, part.slice(i * params.rows(), params.rows()));
    };
    sums.assign(i, weighted(in.c1) * key.s() + weighted(in.c0));
  }
  return to_coeff(std::move(sums));
}

Ntt switch_matrix(const DecryptionKey& delegator, const EncryptionKey& recipient, const RowCoins& coins) {
  const auto half = [&](NttView m, const RowCoins& own) {
    return transposed(recipient.columns(), encrypt_elements(recipient, m, Params::key_noise(), own));
  };
  return join<Form::ntt>({half(constant(recipient.algebra(), 1), coins),
                          half(delegator.s(), coins.at(recipient.params().rows()))});
}

Ciphertext reencrypt(const SwitchKey& key, const Ciphertext& in) {
  const Columns& columns = key.recipient.columns();
  return apply(key.matrix, key.recipient.params().gadget(), columns,
               {columns.take(in.c0, kTop), columns.take(in.c1, kTop)});
}

Ciphertext add(Ciphertext&& left, const Ciphertext& right) {
  return {std::move(left.c0) + right.c0, std::move(left.c1) + right.c1};
}

Ciphertext multiply(const Algebra& algebra, const Params& params, Ciphertext&& left,
                    const Ciphertext& right) {
  require_shape(right.c0.size() == params.rows());
  const Columns columns(algebra);
  return apply(transposed(columns, right), params.gadget(), columns, std::move(left));
}

}  // namespace latcrypt::pre::gsw
