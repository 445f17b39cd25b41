#include "ipfe/rank.hpp"

#include <algorithm>
#include <vector>

#include "ring/modular.hpp"

namespace latcrypt::ipfe {
namespace {

constexpr unsigned kBits = 61;
constexpr std::uint64_t kPrime = (std::uint64_t{1} << kBits) - 1;

std::uint64_t multiply_add(std::uint64_t a, std::uint64_t b, std::uint64_t c) {
  const Uint128 wide = static_cast<Uint128>(a) * b + c;
  const auto sum = static_cast<std::uint64_t>((wide & kPrime) + (wide >> kBits));
  return std::min(sum, sum - kPrime);
}

std::uint64_t inverse(std::uint64_t a) {
  std::uint64_t result = 1;
  for (std::uint64_t exponent = kPrime - 2; exponent != 0; exponent >>= 1U, a = multiply_add(a, a, 0)) {
    if ((exponent & 1U) != 0) result = multiply_add(result, a, 0);
  }
  return result;
}

std::uint64_t residue(std::int64_t value) {
  constexpr auto kSigned = static_cast<std::int64_t>(kPrime);
  return static_cast<std::uint64_t>((value % kSigned + kSigned) % kSigned);
}

}  // namespace

// This is Gaussian elimination. pivots[j] is empty, or a vector that starts at entry j with a 1.
std::size_t rank_of(std::span<const std::int64_t> vectors, std::size_t length) {
  std::vector<std::vector<std::uint64_t>> pivots(length);
  std::vector<std::uint64_t> row(length);
  std::size_t rank = 0;
  for (; !vectors.empty() && rank < length; vectors = vectors.subspan(length)) {
    std::ranges::transform(vectors.first(length), row.begin(), residue);
    for (std::size_t j = 0; j < length; ++j) {
      if (row[j] == 0) continue;
      if (pivots[j].empty()) {
        const std::uint64_t scale = inverse(row[j]);
        for (std::size_t i = j; i < length; ++i) pivots[j].push_back(multiply_add(row[i], scale, 0));
        ++rank;
        break;
      }
      const std::uint64_t factor = kPrime - row[j];
      for (std::size_t i = j; i < length; ++i) row[i] = multiply_add(pivots[j][i - j], factor, row[i]);
    }
  }
  return rank;
}

}  // namespace latcrypt::ipfe
