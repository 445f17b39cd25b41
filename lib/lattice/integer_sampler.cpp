#include "lattice/integer_sampler.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "base/tally.hpp"

namespace latcrypt::lattice {
namespace {

// The second word of a trial holds the low bits of the table's 72-bit variate, a side, and the rest for the
// rejection.
constexpr unsigned kLowBits = 8;
constexpr unsigned kChanceShift = kLowBits + 1;
constexpr double kChanceScale = 0x1p55;
constexpr double kTableScale = 0x1p72;

constexpr std::size_t kBufferWords = 1024;
constexpr std::size_t kWordsPerBlock = 8;
constexpr std::size_t kTailGroup = 8;

constexpr auto kInverseFactorials = [] {
  std::array<double, 14> terms{};
  double factorial = 1;
  for (std::size_t j = 0; j < terms.size(); factorial *= static_cast<double>(++j)) terms[j] = 1 / factorial;
  return terms;
}();

// Returns exp(-x) for x in [0, 7], within 2^-46. It is Taylor's series at x / 16, squared four times.
[[gnu::always_inline]] inline double exp_minus(double x) {
  const double y = x * 0.0625;
  const double square = y * y;
  double even = kInverseFactorials[12];
  double odd = kInverseFactorials[13];
#pragma GCC unroll 6
  for (std::size_t j = 12; j > 0; j -= 2) {
    even = even * square + kInverseFactorials[j - 2];
    odd = odd * square + kInverseFactorials[j - 1];
  }
  double power = even - y * odd;
#pragma GCC unroll 4
  for (int squaring = 0; squaring < 4; ++squaring) power *= power;
  return power;
}

// Unlike std::floor, this neither branches nor calls the library.
std::int64_t floor_of(double x) {
  const auto truncated = static_cast<std::int64_t>(x);
  return truncated - static_cast<std::int64_t>(x < static_cast<double>(truncated));
}

std::vector<Uint128> half_gaussian_tails(double curvature) {
  std::vector<double> sums{1};
  while (sums.back() > 0x1p-80) {
    sums.push_back(sums.back() * exp_minus(static_cast<double>(2 * sums.size() - 1) * curvature));
  }
  // Summing from the far end keeps the relative precision of the small entries.
  for (std::size_t z = sums.size() - 1; z > 0; --z) sums[z - 1] += sums[z];

  std::vector<Uint128> tails;
  for (std::size_t z = 1; sums[z] / sums[0] * kTableScale >= 1; ++z) {
    tails.push_back(static_cast<Uint128>(sums[z] / sums[0] * kTableScale));
  }
  return tails;
}

}  // namespace

Secret<std::int64_t> noise_integers(const Algebra& algebra, const Noise& noise, const Stream& stream,
                                    std::size_t count) {
  // Both primes suit every degree, and no sample reaches 16 times its width.
  std::vector<std::uint32_t> primes{1073643521};
  if (noise.width() > 0x1p24) primes.push_back(1073479681);
  const Algebra roomy(algebra.backend(), Ring::get(algebra.ring().n(), primes));
  return lift(roomy.noise(noise, stream, count));
}

// The scaled sample lies on a grid, which the rounding smooths out if no width exceeds the wide one.
IntegerSampler::IntegerSampler(double smoothing, double widest)
    : smoothing_(smoothing),
      curvature_(1 / (2 * smoothing * smoothing)),
      wide_(Noise::gaussian(std::max(widest, 0x1p20))),
      wide_width_(wide_.width()) {
  require_shape(smoothing >= 1.75 && smoothing <= 4);
  for (const Uint128 tail : half_gaussian_tails(curvature_)) {
    if (tail >> 64U != 0) {
      tails_.push_back(tail);
    } else {
      short_tails_.push_back(static_cast<std::uint64_t>(tail));
    }
  }
  // No variate is below zero, so zeros may fill the last group.
  short_tails_.resize((short_tails_.size() + kTailGroup - 1) / kTailGroup * kTailGroup);
}

IntegerSampler::Width IntegerSampler::width(double variance) const {
  require_shape(variance >= smoothing_ * smoothing_);
  return {std::sqrt(variance), std::sqrt(variance - smoothing_ * smoothing_) / wide_width_};
}

Draws::Draws(const IntegerSampler& sampler, const Algebra& algebra, const Stream& stream, std::size_t count,
             Trace* trace)
    : sampler_(&sampler),
      trace_(trace),
      wide_(count == 0 ? Secret<std::int64_t>()
                       : noise_integers(algebra, sampler.wide_, stream.at(1), count)),
      stream_(stream),
      words_(kBufferWords),
      words_used_(kBufferWords) {
  tally::shifted_samples += wide_.size();
}

const std::uint64_t* Draws::trial_words() {
  if (words_used_ == words_.size()) {
    stream_.fill({reinterpret_cast<std::uint8_t*>(words_.data()), words_.size() * sizeof(words_[0])}, 0,
                 block_);
    block_ += kBufferWords / kWordsPerBlock;
    words_used_ = 0;
  }
  return &words_[std::exchange(words_used_, words_used_ + 2)];
}

[[gnu::always_inline]] inline Draws::Trial Draws::trial(std::int64_t floor, double fraction) {
  const std::uint64_t* const words = trial_words();
  const Uint128 variate = Uint128{words[0]} << kLowBits | (words[1] & ((1U << kLowBits) - 1));
  std::int64_t steps = 0;
  for (const Uint128 tail : sampler_->tails_) steps += static_cast<std::int64_t>((variate - tail) >> 127U);
  // A variate that does not fit one word is below no short tail, and neither is a word of all ones.
  const std::uint64_t saturated =
      static_cast<std::uint64_t>(variate) | (0 - ((0 - static_cast<std::uint64_t>(variate >> 64U)) >> 63U));
  for (std::size_t first = 0; first < sampler_->short_tails_.size(); first += kTailGroup) {
#pragma GCC unroll 8
    for (std::size_t i = 0; i < kTailGroup; ++i)
      steps += static_cast<std::int64_t>(saturated < sampler_->short_tails_[first + i]);
  }

  // The candidate is `steps` beyond the integer next to the centre on one side, which is `gap` away from it.
  const auto above = static_cast<std::int64_t>((words[1] >> kLowBits) & 1U);
  const double gap = static_cast<double>(above) + static_cast<double>(1 - 2 * above) * fraction;
  const double chance = exp_minus(gap * (static_cast<double>(2 * steps) + gap) * sampler_->curvature_);
  return {
      floor + above + (2 * above - 1) * steps, chance,
      static_cast<std::int64_t>(words[1] >> kChanceShift) < static_cast<std::int64_t>(chance * kChanceScale)};
}

std::int64_t Draws::next(double centre, const IntegerSampler::Width& width) {
  const double moved = centre + width.stretch * static_cast<double>(wide_.at(wide_used_++));
  const std::int64_t floor = floor_of(moved);
  const double fraction = moved - static_cast<double>(floor);
  for (;;) {
    const Trial proposed = trial(floor, fraction);
    if (!proposed.accepted) continue;
    if (trace_ != nullptr) trace_->insert(trace_->end(), {centre, width.value, proposed.chance});
    return proposed.value;
  }
}

// Each pass tries once for every centre that is left. No trial waits for another, so the processor overlaps
// them.
Secret<std::int64_t> Draws::round(std::span<const double> centres) {
  Secret<std::int64_t> results(centres.size());
  std::vector<std::size_t> left(centres.size());
  std::iota(left.begin(), left.end(), 0);
  while (!left.empty()) {
    std::size_t rejected = 0;
    for (const std::size_t i : left) {
      const std::int64_t floor = floor_of(centres[i]);
      const Trial proposed = trial(floor, centres[i] - static_cast<double>(floor));
      results[i] = proposed.value;
      left[rejected] = i;
      rejected += std::size_t{!proposed.accepted};
    }
    left.resize(rejected);
  }
  return results;
}

}  // namespace latcrypt::lattice
