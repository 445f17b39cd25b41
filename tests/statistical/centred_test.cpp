// These tests check the integer samplers: their precision against long doubles, their distributions, and
// their frozen bits.
#include <catch2/catch.hpp>
#include <cmath>
#include <numbers>

#include "backend/algebra.hpp"
#include "backend/open.hpp"
#include "backend/samplers.hpp"
#include "support/checks.hpp"

using namespace latcrypt;

namespace {

using Samples = Secret<std::int64_t>;

const Algebra& algebra() {
  static const auto backend = open_cpu(1);
  static const Algebra wide(*backend, Ring::get(2048, transform_primes(2048, 30, 2)));
  return wide;
}

Samples draw(const Noise& noise) {
  return lift(algebra().noise(noise, Coins(test::seed(1)).stream("e"), 128));
}

/// Returns Pearson's statistic, scaled to be near N(0, 1).
double score(const std::vector<double>& counts, const std::vector<double>& shares, std::size_t total) {
  double chi2 = 0;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    const double expected = shares[i] * static_cast<double>(total);
    chi2 += (counts[i] - expected) * (counts[i] - expected) / expected;
  }
  const auto freedom = static_cast<double>(counts.size() - 1);
  return (chi2 - freedom) / std::sqrt(2 * freedom);
}

/// Scores the samples against a rounded Gaussian, in bins out to about four widths and the two tails beyond.
double shape_score(const Samples& samples, double width) {
  const auto step = static_cast<std::int64_t>(std::ceil(width / 8));
  const auto side = static_cast<std::int64_t>(4 * width) / step;
  const auto below = [&](std::int64_t bin) {
    if (std::abs(bin) > side) return bin < 0 ? 0.0 : 1.0;
    return std::erfc((0.5 - static_cast<double>(bin * step)) / width / std::numbers::sqrt2) / 2;
  };
  std::vector<double> shares;
  for (std::int64_t bin = -side - 1; bin <= side; ++bin) shares.push_back(below(bin + 1) - below(bin));
  std::vector<double> counts(shares.size());
  for (const std::int64_t x : samples) {
    ++counts[static_cast<std::size_t>(
        std::clamp<std::int64_t>((x + (side + 1) * step) / step, 0, 2 * side + 1))];
  }
  return score(counts, shares, samples.size());
}

/// Scores the uniformity of the six bits from `shift` on.
double bits_score(const Samples& samples, unsigned shift) {
  std::vector<double> counts(64);
  for (const std::int64_t x : samples) ++counts[static_cast<std::size_t>((x >> shift) & 63)];
  return score(counts, std::vector(64, 1.0 / 64), samples.size());
}

std::vector<std::uint64_t> random_words(std::size_t count) {
  std::vector<std::uint64_t> words(count);
  Coins(test::seed(2)).stream("words").fill({reinterpret_cast<std::uint8_t*>(words.data()), 8 * count});
  return words;
}

}  // namespace

TEST_CASE("Gaussians have their shape at every width, and a 2% error in the width shows") {
  for (const double width : {kSigma, 410.0, 17057.0, 0x1p20, 0x1p21, 6e9, 0x1p46}) {
    INFO("width " << width);
    const Noise noise = Noise::gaussian(width);
    const Samples samples = draw(noise);
    CHECK(noise.width() >= width);
    CHECK(noise.width() < 1.005 * width);
    CHECK(shape_score(samples, width) < 5);
    CHECK(shape_score(samples, 1.02 * width) > 5);
  }
}

TEST_CASE("wide Gaussians are smooth in their low bits, and a sum with too long a stride is not") {
  const Samples samples = draw(Noise::gaussian(0x1p46));
  for (unsigned shift = 0; shift <= 40; shift += 4) CHECK(bits_score(samples, shift) < 5);

  Noise gapped = Noise::gaussian(1024);
  gapped.levels = 2;
  gapped.shift = 13;
  CHECK(bits_score(draw(gapped), 7) > 5);
}

TEST_CASE("each level of a wide Gaussian is smoothed by those below it") {
  for (int half_bits = 0; half_bits <= 240; ++half_bits) {
    const Noise noise = Noise::gaussian(std::pow(2.0, half_bits / 2.0));
    const double base = noise.scale / 2048.0 / std::numbers::sqrt2;
    REQUIRE(base < 0x1p20 + 1);
    if (noise.levels > 1) REQUIRE(std::pow(2.0, noise.shift) <= base / 2.25);
  }
}

TEST_CASE("the binomial has its distribution, and uniform residues theirs") {
  const Samples samples = draw(Noise::binomial());
  std::vector<double> shares(25);
  std::vector<double> counts(25);
  const auto bin = [](std::int64_t x) {
    return static_cast<std::size_t>(std::clamp<std::int64_t>(x + 12, 0, 24));
  };
  double share = 0x1p-42;
  for (int heads = 0; heads <= 42; share = share * (42 - heads) / (heads + 1), ++heads)
    shares[bin(heads - 21)] += share;
  for (const std::int64_t x : samples) ++counts[bin(x)];
  CHECK(score(counts, shares, samples.size()) < 5);
  CHECK(Noise::binomial().width() >= kSigma);

  const Samples uniform = lift(to_coeff(algebra().uniform(Coins(test::seed(1)).stream("u"), 32)));
  for (const unsigned shift : {0U, 27U, 48U}) CHECK(bits_score(uniform, shift) < 5);
}

TEST_CASE("the two samples of a pair are independent") {
  for (const Noise noise : {Noise::binomial(), Noise::gaussian(1000)}) {
    const Samples samples = draw(noise);
    double plain = 0;
    double squares = 0;
    for (std::size_t i = 0; i < samples.size(); i += 2) {
      const double x = static_cast<double>(samples[i]) / noise.width();
      const double y = static_cast<double>(samples[i + 1]) / noise.width();
      plain += x * y;
      squares += (x * x - 1) * (y * y - 1) / 2;
    }
    const double limit = 5 * std::sqrt(static_cast<double>(samples.size()) / 2);
    CHECK(std::abs(plain) < limit);
    CHECK(std::abs(squares) < limit);
  }
}

TEST_CASE("the fixed-point functions are as precise as the specification says") {
  std::vector<std::uint64_t> words = random_words(40000);
  for (unsigned zeros = 0; zeros < 64; ++zeros) words.insert(words.end(), {~0ULL << zeros, 1ULL << zeros});
  const long double ln2 = std::numbers::ln2_v<long double>;
  const std::uint32_t scale = Noise::gaussian(0x1p20).scale;
  long double log_error = 0;
  long double root_error = 0;
  long double sample_error = 0;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::uint64_t word = words[i];
    const long double energy = std::countr_zero(word) * ln2 - std::log(0.5L + (word >> 2U) * 0x1p-63L);
    log_error = std::max(log_error, std::abs(samplers::exponential(word) * 0x1p-52L - energy));
    const std::uint64_t x = word | 1ULL << 62U;
    root_error =
        std::max(root_error, std::abs(samplers::square_root(x) * 0x1p-63L / std::sqrt(x * 0x1p-64L) - 1));

    const std::uint64_t angle_word = words[words.size() - 1 - i] >> 3U;
    const long double angle = angle_word * 0x1p-63L * std::numbers::pi_v<long double>;
    const long double radius = scale * 0x1p-11L * std::sqrt(energy);
    const samplers::Pair pair = samplers::gaussian(word, angle_word, scale);
    sample_error = std::max({sample_error, std::abs(pair.first - radius * std::cos(angle)),
                             std::abs(pair.second - radius * std::sin(angle))});
  }
  CHECK(log_error < 0x1p-46L);
  CHECK(root_error < 0x1p-50L);
  CHECK(sample_error < 0.5L + 0x1p-24L);
}
