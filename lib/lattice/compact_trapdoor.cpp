#include "lattice/compact_trapdoor.hpp"

#include <cmath>

#include "base/tally.hpp"

namespace latcrypt::lattice {
namespace {

// The expansion uses integers only, so what a stored seed means never depends on floating point.
Secret<std::int64_t> expand_pair(const Algebra& algebra, const Seed& seed) {
  return noise_integers(algebra, Noise::gaussian(kSigma), Coins(seed).stream("trapdoor"), 2);
}

Ntt constant_p(const Algebra& algebra) {
  const std::int64_t p[] = {algebra.ring().primes()[0].p};
  return to_ntt(algebra.embed(p, 1));
}

/// Returns round(x / p) mod Q, in (-Q/2, Q/2), for each coefficient x.
Secret<std::int64_t> over_p(CoeffsView in) {
  const std::uint64_t modulus = in.ring().primes()[1].p;
  const Secret<std::uint64_t> rounded = round_to(modulus, in, in.ring().n());
  Secret<std::int64_t> centred(rounded.size());
  for (std::size_t i = 0; i < centred.size(); ++i)
    centred[i] =
        static_cast<std::int64_t>(rounded[i] - (modulus & (0 - ((modulus / 2 - rounded[i]) >> 63U))));
  return centred;
}

}  // namespace

CompactWidths CompactWidths::of(const Ring& ring) {
  require_shape(ring.primes().size() == 2);
  constexpr double kRatio = 1.25;
  const double gadget = kSmoothing * ring.primes()[1].p;
  const double bound = kSigma * std::sqrt(static_cast<double>(ring.n())) * (1 + std::sqrt(2.0) + 1.1);
  const double narrow = kRatio * gadget;
  // Without the factor 1.01, the perturbation's covariance could be singular.
  return {gadget, bound, narrow, 1.01 * bound * narrow / std::sqrt(kRatio * kRatio - 1)};
}

Seed CompactTrapdoor::choose(const Algebra& algebra, const Coins& coins) {
  const Stream candidates = coins.stream("trapdoor seeds");
  for (std::uint64_t attempt = 0;; ++attempt) {
    Seed seed;
    candidates.at(attempt).fill(seed.bytes);
    if (ShortMatrix(algebra, expand_pair(algebra, seed)).within(CompactWidths::of(algebra.ring()).bound))
      return seed;
  }
}

CompactTrapdoor::CompactTrapdoor(const Algebra& algebra, const Seed& seed, NttView a)
    : algebra_(algebra),
      coefficients_(expand_pair(algebra, seed)),
      t_(to_ntt(algebra.embed(coefficients_, 2))),
      row_(join<Form::ntt>({a, constant_p(algebra) - a * t_[1] - t_[0]})),
      integers_(kSmoothing, kSmoothing) {}

const PerturbationSampler& CompactTrapdoor::sampler() const {
  const std::scoped_lock lock(mutex_);
  if (sampler_) return *sampler_;
  const CompactWidths widths = CompactWidths::of(algebra_.ring());
  return sampler_.emplace(algebra_, 1, widths.gadget, ShortMatrix(algebra_, coefficients_),
                          Widths{kSmoothing, widths.bound, widths.narrow}, widths.wide / widths.narrow);
}

Secret<std::int64_t> CompactTrapdoor::perturb(const Coins& coins) const { return sampler().sample(coins); }

// (1, a, a') (e; r; 1) z = p z, so z only has to be right modulo Q: it is a Gaussian on that coset of Q Z.
Secret<std::int64_t> CompactTrapdoor::near_preimage(NttView target, Secret<std::int64_t> perturbation,
                                                    const Coins& coins) const {
  const std::size_t n = algebra_.ring().n();
  require_shape(perturbation.size() == 3 * n && target.size() == 1);
  Secret<std::int64_t> y = std::move(perturbation);
  const Ntt image = dot(row_, to_ntt(algebra_.embed(std::span(y).subspan(n), 2)));
  Secret<std::int64_t> z = over_p(to_coeff(Ntt(target) - image) - algebra_.embed(std::span(y).first(n), 1));

  const std::int64_t modulus = algebra_.ring().primes()[1].p;
  const double to_centre = -1 / static_cast<double>(modulus);
  Secret<double> centres(n);
  for (std::size_t i = 0; i < n; ++i) centres[i] = static_cast<double>(z[i]) * to_centre;
  const Secret<std::int64_t> steps =
      Draws(integers_, algebra_, coins.stream("gadget"), 0, nullptr).round(centres);
  for (std::size_t i = 0; i < n; ++i) z[i] += modulus * steps[i];
  tally::shifted_samples += n;

  const Secret<std::int64_t> tz = lift(to_coeff(t_ * to_ntt(algebra_.embed(z, 1))));
  for (std::size_t i = 0; i < 2 * n; ++i) y[i] += tz[i];
  for (std::size_t i = 0; i < n; ++i) y[2 * n + i] += z[i];
  return y;
}

Coeffs CompactTrapdoor::invert(NttView a_s, NttView a_prime_s) const {
  return algebra_.embed(over_p(to_coeff(a_s * t_[1] + a_prime_s)), a_s.size());
}

}  // namespace latcrypt::lattice
