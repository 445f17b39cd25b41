#include "bgg_math/wires.hpp"

#include <algorithm>
#include <vector>

#include "policy/diagram.hpp"

namespace latcrypt::bgg {
namespace {

using policy::kRadix;

// omega^8 = -1, so a sum of powers of omega is an integer combination of the first eight.
constexpr std::size_t kBasis = kRadix / 2;

void add_power(std::vector<std::int64_t>& combinations, std::size_t which, std::size_t exponent) {
  combinations[which * kBasis + exponent % kBasis] += exponent % kRadix < kBasis ? 1 : -1;
}

/// omega^j / divisor, for j below `count`.
Ntt powers(const Algebra& algebra, std::size_t count, std::uint32_t divisor) {
  const std::size_t n = algebra.ring().n();
  std::vector<std::int64_t> monomials(count * n);
  for (std::size_t j = 0; j < count; ++j) monomials[j * n + j % kBasis * (n / kBasis)] = j < kBasis ? 1 : -1;
  Residues scale;
  for (const Prime& prime : algebra.ring().primes()) scale.push_back(prime.invert(divisor));
  return to_ntt(std::move(algebra.zeros<Form::coeff>(count).add_integers(monomials, scale)));
}

}  // namespace

Wires::Wires(Backend& backend, const Params& params, const Seed& public_seed)
    : params_(params),
      algebra_(backend, params.ring()),
      row_stream_(Coins(public_seed).stream("B")),
      gadget_row_(algebra_.gadget_row(params.gadget())),
      carriers_(powers(algebra_, kRadix, 1)),
      sixteenths_(powers(algebra_, kBasis, kRadix)) {}

Ntt Wires::rows(std::size_t first, std::size_t count) const {
  return algebra_.uniform(row_stream_.at(first * params_.k()), count * params_.k());
}

Ntt Wires::carry(std::span<const std::uint8_t> values, NttView y) const {
  std::vector<std::int64_t> combinations(values.size() * kBasis);
  for (std::size_t i = 0; i < values.size(); ++i) add_power(combinations, i, values[i]);
  return combine(combinations, carriers_.slice(0, kBasis)) * y;
}

// Coefficient t is the inverse Fourier transform of the set: the sum of omega^(-t j) / 16 over its members.
Ntt Wires::indicators(std::span<const std::uint16_t> sets) const {
  std::vector<std::int64_t> combinations(sets.size() * kRadix * kBasis);
  for (std::size_t set = 0; set < sets.size(); ++set) {
    for (std::size_t j = 0; j < kRadix; ++j) {
      if (((sets[set] >> j) & 1) == 0) continue;
      for (std::size_t t = 0; t < kRadix; ++t) add_power(combinations, set * kRadix + t, t * (kRadix - j));
    }
  }
  return combine(combinations, sixteenths_);
}

std::size_t Wires::slice(std::size_t rows_each) const {
  const std::size_t bytes_each = rows_each * params_.k() * params_.ring().element_bytes();
  return std::max<std::size_t>(1, algebra_.backend().slice_bytes() / bytes_each);
}

}  // namespace latcrypt::bgg
