// A key that leaks the trapdoor still decrypts, so these tests look at the distribution of its samples.
#include <algorithm>
#include <array>
#include <catch2/catch.hpp>
#include <cmath>

#include "unit/compact/fixtures.hpp"

using namespace latcrypt;

namespace {

constexpr std::size_t kToyDegree = 8;

/// Scores how far the preimages and their remainders, each over its stated width, are from the identity
/// covariance. The score is near a standard normal for the right sampler.
template <class Perturb>
double covariance_score(const Algebra& algebra, NttView a, const lattice::CompactTrapdoor& trapdoor,
                        int samples, const Perturb& perturb) {
  constexpr std::size_t kSize = 4 * kToyDegree;
  const lattice::CompactWidths widths = lattice::CompactWidths::of(algebra.ring());
  const std::int64_t p = algebra.ring().primes()[0].p;
  const std::array scales{widths.wide, widths.wide, widths.narrow, static_cast<double>(p) / std::sqrt(12)};
  const Ntt row = lattice::public_row(a, trapdoor.a_prime());
  // The target is fixed, since the distribution must be right for each one.
  const Ntt target = algebra.uniform({test::seed(3)}, 1);
  std::vector<double> moments(kSize * kSize);
  std::int64_t largest_remainder = 0;
  for (int sample = 0; sample < samples; ++sample) {
    const Coins coins(test::seed(static_cast<std::uint64_t>(sample)));
    Secret<std::int64_t> y = trapdoor.near_preimage(target, perturb(coins), coins);
    for (const std::int64_t left : lift(to_coeff(Ntt(target) - dot(row, to_ntt(algebra.embed(y, 3)))))) {
      largest_remainder = std::max(largest_remainder, std::abs(left));
      y.push_back(left);
    }
    // The loops use pointers because tests are not optimised.
    double x[kSize];
    double* moment = moments.data();
    for (std::size_t i = 0; i < kSize; ++i) {
      x[i] = static_cast<double>(y[i]) / scales[i / kToyDegree];
      for (std::size_t j = 0; j <= i; ++j) moment[i * kSize + j] += x[i] * x[j];
    }
  }
  CHECK(largest_remainder <= p / 2);

  double statistic = 0;
  for (std::size_t i = 0; i < kSize; ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      const double moment = moments[i * kSize + j] / samples;
      statistic += i == j ? samples * (moment - 1) * (moment - 1) / 2 : samples * moment * moment;
    }
  }
  constexpr double kCells = kSize * (kSize + 1) / 2.0;
  return (statistic - kCells) / std::sqrt(2 * kCells);
}

}  // namespace

TEST_CASE("near preimages have the stated covariance, and do not with a wrong perturbation") {
  const auto backend = open_cpu(1);
  const Algebra algebra(*backend, Ring::get(kToyDegree, {7681, 17}));
  const Ntt a = algebra.uniform({test::seed(1)}, 1);
  const auto make = [&](std::uint64_t number) {
    return lattice::CompactTrapdoor(algebra,
                                    lattice::CompactTrapdoor::choose(algebra, Coins(test::seed(number))), a);
  };
  const lattice::CompactTrapdoor own = make(1);
  const lattice::CompactTrapdoor other = make(2);
  CHECK(std::abs(covariance_score(algebra, a, own, 20000,
                                  [&](const Coins& coins) { return own.perturb(coins); })) < 4);
  CHECK(covariance_score(algebra, a, own, 4000, [&](const Coins& coins) { return other.perturb(coins); }) >
        10);

  // These first two polynomials have the right covariance, but ignore the last.
  const auto uncentred = [&](const Coins& coins) {
    Secret<std::int64_t> perturbation = own.perturb(coins);
    const Secret<std::int64_t> unrelated = own.perturb(Coins(coins.stream("unrelated").key));
    std::copy_n(unrelated.rbegin(), kToyDegree, perturbation.rbegin());
    return perturbation;
  };
  CHECK(covariance_score(algebra, a, own, 4000, uncentred) > 10);
}
