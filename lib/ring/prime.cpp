#include "ring/prime.hpp"

#include <bit>
#include <string>

#include "latcrypt/error.hpp"

namespace latcrypt {
namespace {

Twiddles make_twiddles(const Modulus& modulus, std::size_t n, std::uint32_t root) {
  Twiddles table;
  table.values.assign(n, 1);
  table.companions.resize(n);
  for (std::size_t m = 1; m < n; m *= 2) {
    const std::uint32_t step = modulus.power(root, n / (2 * m));
    for (std::size_t i = 0; i < m; ++i) table.values[m + i] = modulus.multiply(table.values[i], step);
  }
  for (std::size_t i = 0; i < n; ++i) table.companions[i] = modulus.companion(table.values[i]);

  table.spread_values.resize(2 * n);
  table.spread_companions.resize(2 * n + 1);
  for (std::size_t level = 0; level < 4; ++level) {
    for (std::size_t i = 0; i < n / 2; ++i) {
      table.spread_values[level * n / 2 + i] = table.values[(n / 2 + i) >> level];
      table.spread_companions[level * n / 2 + i] = table.companions[(n / 2 + i) >> level];
    }
  }
  return table;
}

}  // namespace

Prime::Prime(std::uint32_t prime, std::size_t degree)
    : Modulus{prime, ~std::uint64_t{0} / prime},
      n(degree),
      bits(static_cast<unsigned>(std::bit_width(prime))),
      n_inverse(invert(static_cast<std::uint32_t>(degree))),
      word(reduce(std::uint64_t{1} << 32U)),
      word_companion(companion(word)),
      word_inverse(prime) {
  while (word_inverse * p != 1) word_inverse *= 2 - word_inverse * p;
  std::uint32_t non_square = 2;
  while (power(non_square, p / 2) == 1) ++non_square;
  const std::uint32_t psi = power(non_square, p / (2 * n));
  forward = make_twiddles(*this, n, psi);
  inverse = make_twiddles(*this, n, invert(psi));
}

bool is_transform_prime(std::uint32_t p, std::size_t n) {
  if (p < 3 || p >> kMaxPrimeBits != 0 || p % (2 * n) != 1) return false;
  for (std::uint32_t divisor = 3; divisor * divisor <= p; divisor += 2) {
    if (p % divisor == 0) return false;
  }
  return true;
}

std::vector<std::uint32_t> transform_primes(std::size_t n, unsigned bits, std::size_t count) {
  std::vector<std::uint32_t> primes;
  for (std::size_t multiple = ((std::size_t{1} << bits) - 1) / (2 * n); primes.size() < count; --multiple) {
    if (multiple == 0) {
      throw Error(Cause::request, "too few primes of " + std::to_string(bits) +
                                      " bits suit the ring degree " + std::to_string(n));
    }
    const auto p = static_cast<std::uint32_t>(multiple * 2 * n + 1);
    if (is_transform_prime(p, n)) primes.push_back(p);
  }
  return primes;
}

}  // namespace latcrypt
