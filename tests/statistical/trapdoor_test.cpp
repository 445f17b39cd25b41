#include "lattice/trapdoor.hpp"

#include <algorithm>
#include <catch2/catch.hpp>
#include <cfenv>
#include <cmath>
#include <type_traits>

#include "backend/open.hpp"
#include "latcrypt/error.hpp"
#include "lattice/gadget_sampler.hpp"
#include "lattice/perturbation_sampler.hpp"
#include "support/covariance.hpp"

namespace latcrypt::lattice {
namespace {

using Integers = Secret<std::int64_t>;

Coins coins_for(std::string_view label, std::uint64_t index = 0) {
  return Coins(Transcript(label).add_number(index).seed());
}

struct Fixture {
  Fixture(std::unique_ptr<Backend> on, const Ring& ring, unsigned base_bits)
      : backend(std::move(on)),
        algebra(*backend, ring),
        gadget(ring, base_bits),
        seed(Trapdoor::choose(algebra, gadget, coins_for("trapdoor"))),
        a(algebra.uniform(coins_for("a").stream("a"), 1)),
        trapdoor(algebra, gadget, seed, a) {}

  [[nodiscard]] Ntt target(std::uint64_t index) const {
    return algebra.uniform(coins_for("u").stream("u").at(index), 1);
  }

  std::unique_ptr<Backend> backend;
  Algebra algebra;
  Gadget gadget;
  Seed seed;
  Ntt a;
  Trapdoor trapdoor;
};

const Ring& toy_ring() { return Ring::get(8, {7681, 12289}); }
const Ring& ibe_ring() { return Ring::get(2048, {1032193, 995329}); }

/// Returns Pearson's statistic against the discrete Gaussian, as a normal score. Cells are `cell` integers
/// wide.
double misfit(const std::vector<std::int64_t>& samples, double centre, double width, std::int64_t cell) {
  const auto first = static_cast<std::int64_t>(centre - 3.5 * width);
  const auto cells = static_cast<std::size_t>(7 * width) / static_cast<std::size_t>(cell);
  std::vector<double> seen(cells);
  for (const std::int64_t x : samples) {
    const auto index = static_cast<std::size_t>((x - first) / cell);
    if (x >= first && index < cells) ++seen[index];
  }
  double statistic = 0;
  std::int64_t x = first;
  for (const double count : seen) {
    double expected = 0;
    for (const std::int64_t end = x + cell; x < end; ++x) {
      expected += std::exp(-std::pow((static_cast<double>(x) - centre) / width, 2) / 2);
    }
    expected *= static_cast<double>(samples.size()) / (width * std::sqrt(2 * M_PI));
    statistic += (count - expected) * (count - expected) / expected;
  }
  return (statistic - static_cast<double>(cells)) / std::sqrt(2.0 * static_cast<double>(cells));
}

TEST_CASE("the integer sampler follows the discrete Gaussian") {
  const auto [smoothing, centre, width] = GENERATE(table<double, double, double>({{2.25, 0, 2.25},
                                                                                  {2.25, -7.3, 2.26},
                                                                                  {1.83, 1e6 + 0.5, 1.83},
                                                                                  {1.83, 0.999, 4.5},
                                                                                  {2.25, -123.4, 3000}}));
  CAPTURE(smoothing, centre, width);
  const auto backend = open_cpu(1);
  const IntegerSampler sampler(smoothing, width);
  const IntegerSampler::Width prepared = sampler.width(width * width);
  Draws draws(sampler, {*backend, ibe_ring()}, coins_for("integers").stream("draws"), 200, nullptr);
  std::vector<std::int64_t> samples(200 * ibe_ring().n());
  for (std::int64_t& sample : samples) sample = draws.next(centre, prepared);

  const std::int64_t cell = 1 + static_cast<std::int64_t>(width / 5);
  CHECK(misfit(samples, centre, width, cell) < 4.5);
  CHECK(misfit(samples, centre + 0.03 * width, width, cell) > 10);
  CHECK(misfit(samples, centre, 1.02 * width, cell) > 10);
}

TEST_CASE("rounding many centres at once follows the discrete Gaussian around each") {
  const auto backend = open_cpu(1);
  const IntegerSampler sampler(kSmoothing, kSmoothing);
  std::vector<double> centres(600000, -0.3);
  for (std::size_t i = 1; i < centres.size(); i += 2) centres[i] = 0.45;
  const Integers all =
      Draws(sampler, {*backend, ibe_ring()}, coins_for("many").stream("draws"), 0, nullptr).round(centres);
  for (const std::size_t first : {0U, 1U}) {
    std::vector<std::int64_t> samples;
    for (std::size_t i = first; i < all.size(); i += 2) samples.push_back(all[i]);
    CHECK(misfit(samples, centres[first], kSmoothing, 1) < 4.5);
    CHECK(misfit(samples, centres[first] + 0.07, kSmoothing, 1) > 10);
  }
}

TEST_CASE("the covariance scores accept the sampler and reject broken ones") {
  const Fixture toy(open_cpu(1), toy_ring(), 5);
  const std::size_t n = toy_ring().n();
  const Integers t = test::trapdoor_coefficients(toy.algebra, toy.gadget, toy.seed);
  const auto scores = [&] { return test::Covariance(n, t, preimage_width(toy.gadget)); };

  SECTION("the real one") {
    test::Covariance real = scores();
    for (std::size_t i = 0; i < test::Covariance::kSamples; ++i) {
      real.add(lift(toy.trapdoor.preimage(toy.target(i), coins_for("preimage", i))));
    }
    CHECK(std::abs(real.shape()) < 5);
    CHECK(std::abs(real.along_trapdoor()) < 5);
  }

  SECTION("broken ones") {
    Integers swapped = t;
    std::rotate(swapped.begin(), swapped.begin() + std::ssize(t) / 2, swapped.end());
    const PerturbationSampler right(toy.algebra, toy.gadget, {toy.algebra, t}, Widths::of(toy.gadget));
    const PerturbationSampler wrong(toy.algebra, toy.gadget, {toy.algebra, swapped}, Widths::of(toy.gadget));
    const GadgetSampler gadget(toy.algebra, toy.gadget, kSmoothing);

    test::Covariance unperturbed = scores();
    test::Covariance misshapen = scores();
    test::Covariance uncentred = scores();
    Integers previous = right.sample(coins_for("first"));
    for (std::size_t i = 0; i < test::Covariance::kSamples; ++i) {
      const Coins coins = coins_for("broken", i);
      const Integers bare = unperturbed.through_trapdoor(gadget.sample(to_coeff(toy.target(i)), coins));
      const auto plus = [&bare](Integers p) {
        std::ranges::transform(p, bare, p.begin(), std::plus());
        return p;
      };
      if (i < 1000) unperturbed.add(bare);
      if (i < 10000) misshapen.add(plus(wrong.sample(coins)));
      // The first two polynomials of an unrelated sample have the right shape, and ignore the last k.
      Integers p = right.sample(coins);
      std::swap_ranges(p.begin(), p.begin() + 2 * static_cast<std::ptrdiff_t>(n), previous.begin());
      uncentred.add(plus(p));
    }
    CHECK(unperturbed.shape() > 5);
    CHECK(misshapen.shape() > 5);
    CHECK(std::abs(uncentred.along_trapdoor()) > 5);
  }
}

TEST_CASE("preimages solve the equation and have the stated width at real sizes") {
  const auto [ring, base_bits] =
      GENERATE(table<const Ring*, unsigned>({{&Ring::get(1024, {16760833}), 8},
                                             {&ibe_ring(), 10},
                                             {&Ring::get(2048, {268369921, 134176769}), 7},
                                             {&Ring::get(2048, {268369921, 134176769}), 1},
                                             {&Ring::get(2048, {268369921, 134176769}), 20}}));
  CAPTURE(ring->n(), base_bits);
  const Fixture real(open_cpu(1), *ring, base_bits);
  const Ntt u = real.target(0);
  Coeffs y = real.trapdoor.preimage(u, coins_for("preimage"));

  const Integers values = lift(y);
  for (std::size_t at = 0; at < values.size(); at += ring->n()) {
    const double width = test::root_mean_square(std::span(values).subspan(at, ring->n()));
    CHECK(width == Approx(preimage_width(real.gadget)).epsilon(0.1));
  }
  CHECK(residues(dot(public_row(real.a, real.trapdoor.tail()), to_ntt(Coeffs(y)))) == residues(u));
}

TEST_CASE("a modulus too wide for one word has preimages too") {
  const Fixture wide(open_cpu(1), Ring::get(64, transform_primes(64, 30, 4)), 6);
  const Ntt y = to_ntt(wide.trapdoor.preimage(wide.target(0), coins_for("preimage")));
  CHECK(residues(dot(public_row(wide.a, wide.trapdoor.tail()), y)) == residues(wide.target(0)));
}

TEST_CASE("a perturbation serves once, and only its own trapdoor") {
  static_assert(!std::is_copy_constructible_v<Perturbation> && std::is_move_constructible_v<Perturbation>);
  const Fixture toy(open_cpu(1), toy_ring(), 5);
  const Coins coins = coins_for("preimage");
  const Ntt u = toy.target(0);

  Perturbation perturbation = toy.trapdoor.perturb(coins);
  const auto use = [&] { return toy.trapdoor.preimage(u, std::move(perturbation)); };
  CHECK(lift(use()) == lift(toy.trapdoor.preimage(u, coins)));
  CHECK_THROWS_AS(use(), Error);

  const Trapdoor other(toy.algebra, toy.gadget, Trapdoor::choose(toy.algebra, toy.gadget, coins), toy.a);
  CHECK_THROWS_AS(other.preimage(u, toy.trapdoor.perturb(coins)), Error);
}

TEST_CASE("a trapdoor beyond the bound is refused") {
  const Fixture toy(open_cpu(1), toy_ring(), 5);
  Integers t = test::trapdoor_coefficients(toy.algebra, toy.gadget, toy.seed);
  t[0] = static_cast<std::int64_t>(2 * trapdoor_bound(toy.gadget));
  CHECK_THROWS_AS(PerturbationSampler(toy.algebra, toy.gadget, {toy.algebra, t}, Widths::of(toy.gadget)),
                  Error);
}

TEST_CASE("the audit is the same on every back end, and shows a drift in the last bit") {
  const auto audit = [](std::unique_ptr<Backend> backend) {
    const Fixture real(std::move(backend), ibe_ring(), 10);
    return to_hex(real.trapdoor.audit(real.target(0), coins_for("preimage")).bytes);
  };
  const std::string expected = audit(open_reference());
  for (const std::string& set : instruction_sets()) CHECK(audit(open_cpu(2, set)) == expected);

  std::fesetround(FE_UPWARD);
  const std::string drifted = audit(open_reference());
  std::fesetround(FE_TONEAREST);
  CHECK(drifted != expected);
}

}  // namespace
}  // namespace latcrypt::lattice
