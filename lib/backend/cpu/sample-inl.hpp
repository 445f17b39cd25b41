// This file repeats the samplers of backend/samplers.hpp, bit for bit, on 64-bit lanes.
// kernels.cpp includes it once for each instruction set.

HWY_BEFORE_NAMESPACE();
namespace latcrypt::cpu::HWY_NAMESPACE {

HWY_INLINE Wide top(Wide x) { return hn::ShiftRight<32>(x); }
/// Multiplies the low halves.
HWY_INLINE Wide times(Wide a, Wide b) { return hn::MulEven(narrow(a), narrow(b)); }
HWY_INLINE Wide high(Wide a, Wide b) {
  return hn::Add(times(top(a), top(b)), hn::Add(top(times(top(a), b)), top(times(a, top(b)))));
}
/// Returns samplers::high(a, b) for a <= bound. Below 2^32, two of its three products vanish.
HWY_INLINE Wide high(Wide a, Wide b, std::uint64_t bound) {
  return bound >> 32U == 0 ? top(times(a, top(b))) : high(a, b);
}
HWY_INLINE auto as_signed(Wide x) { return hn::BitCast(hn::RebindToSigned<WideTag>(), x); }
/// Returns `set` where x has its top bit, and `clear` elsewhere.
HWY_INLINE Wide by_sign(Wide x, Wide set, Wide clear) {
  return hn::BitCast(WideTag(), hn::IfNegativeThenElse(as_signed(x), as_signed(set), as_signed(clear)));
}
/// Takes x in [1, 2^63), and reads the exponent of a double. Without its second bit, x cannot round up to a
/// power of two.
HWY_INLINE Wide leading_zeros(Wide x) {
  const auto real =
      hn::ConvertTo(hn::Rebind<double, WideTag>(), as_signed(hn::AndNot(hn::ShiftRight<1>(x), x)));
  return hn::Sub(splat_wide(1023 + 63), hn::ShiftRight<52>(hn::BitCast(WideTag(), real)));
}

inline void uniform(std::uint32_t* HWY_RESTRICT out, const std::uint64_t* HWY_RESTRICT random,
                    std::uint32_t p, std::size_t count) {
  const Wide prime = splat_wide(p);
  for (std::size_t i = 0; i < count; i += kLanes) {
    const Wide first = hn::LoadU(WideTag(), random + i);
    const Wide second = hn::LoadU(WideTag(), random + i + kLanes / 2);
    const Wide lower = hn::Add(times(top(first), prime), top(times(first, prime)));
    const Wide upper = hn::Add(times(top(second), prime), top(times(second, prime)));
    store(out + i, hn::ConcatOdd(Tag(), narrow(upper), narrow(lower)));
  }
}

/// Returns x p / 2^32, whose top half is the next digit in base p, and leaves x p mod 2^64 in x.
HWY_INLINE Wide take_digit(Wide& x, Wide p) {
  const Wide lower = times(x, p);
  const Wide upper = hn::Add(times(top(x), p), top(lower));
  x = wide(hn::OddEven(odds(narrow(upper)), narrow(lower)));
  return upper;
}

inline bool candidates(const Ring& ring, std::uint32_t* HWY_RESTRICT out,
                       const std::uint64_t* HWY_RESTRICT random, std::uint64_t least_rest) {
  const std::size_t n = ring.n();
  if (n < kLanes) return reference::kernels().candidates(ring, out, random, least_rest);
  const std::array<Wide, 2> primes{splat_wide(ring.primes()[0].p), splat_wide(ring.primes()[1].p)};
  const Wide least = splat_wide(least_rest);
  Wide borrows = splat_wide(0);
  for (std::size_t i = 0; i < n; i += kLanes) {
    std::array<Wide, 2> rests{hn::LoadU(WideTag(), random + i),
                              hn::LoadU(WideTag(), random + i + kLanes / 2)};
    LATCRYPT_EACH (j, 2) {
      const Wide lower = take_digit(rests[0], primes[j]);
      const Wide upper = take_digit(rests[1], primes[j]);
      store(out + j * n + i, hn::ConcatOdd(Tag(), narrow(upper), narrow(lower)));
    }
    // The bound is below 2^60, so a rest is less than it only if subtracting it sets a top bit that was
    // clear.
    LATCRYPT_EACH (k, 2) borrows = hn::Or(borrows, hn::AndNot(rests[k], hn::Sub(rests[k], least)));
  }
  return hn::GetLane(hn::SumOfLanes(WideTag(), hn::ShiftRight<63>(borrows))) == 0;
}

inline void binomial(std::uint32_t* HWY_RESTRICT out, const std::uint64_t* HWY_RESTRICT random,
                     std::size_t count) {
  const Vec extra = splat(samplers::kBinomialExtra);
  const Vec centre = splat(host::kSampleBias - samplers::kBinomialBits / 2);
  for (std::size_t i = 0; i < count; i += 2 * kLanes) {
    Vec a;
    Vec b;
    Vec shared;
    hn::LoadInterleaved3(Tag(), reinterpret_cast<const std::uint32_t*>(random) + i / 2 * 3, a, b, shared);
    const Vec first = hn::Add(hn::PopulationCount(a), hn::PopulationCount(hn::And(shared, extra)));
    const Vec second =
        hn::Add(hn::PopulationCount(b), hn::PopulationCount(hn::And(hn::ShiftRight<16>(shared), extra)));
    store_pairs(out + i, hn::Add(first, centre), hn::Add(second, centre));
  }
}

/// One group of Gaussians takes several registers. Each step below runs across all of them before the next,
/// because a single register's chain of dependent products is far longer than the processor can look ahead.
inline constexpr std::size_t kWays = 4;
static_assert(host::kSampleGroup % (kWays * kLanes) == 0);
using Ways = std::array<Wide, kWays>;

HWY_INLINE Ways exponential(const Ways& words) {
  Ways sum;
  Ways x;
  LATCRYPT_EACH (w, kWays) {
    const Wide zeros = hn::PopulationCount(hn::AndNot(words[w], hn::Sub(words[w], splat_wide(1))));
    const Wide ln2 = splat_wide(samplers::log_step(0));
    sum[w] = hn::Add(times(zeros, ln2), hn::ShiftLeft<32>(times(zeros, top(ln2))));
    x[w] = hn::Add(splat_wide(std::uint64_t{1} << 62U), hn::ShiftRight<2>(words[w]));
  }
#pragma GCC unroll 8
  for (unsigned j = 1; j <= samplers::kLogSteps; ++j) {
    LATCRYPT_EACH (w, kWays) {
      const Wide grown = hn::Add(x[w], hn::ShiftRightSame(x[w], static_cast<int>(j)));
      x[w] = by_sign(grown, x[w], grown);
      sum[w] = by_sign(grown, sum[w], hn::Add(sum[w], splat_wide(samplers::log_step(j))));
    }
  }
  Ways series;
  series.fill(splat_wide(samplers::log_term(samplers::kDegree)));
  LATCRYPT_EACH (w, kWays) x[w] = hn::ShiftLeft<6>(hn::Not(x[w]));
#pragma GCC unroll 8
  for (int i = samplers::kDegree - 1; i >= 0; --i) {
    LATCRYPT_EACH (w, kWays) {
      series[w] =
          hn::Add(splat_wide(samplers::log_term(i)), high(series[w], x[w], 2 * samplers::log_term(i + 1)));
    }
  }
  LATCRYPT_EACH (w, kWays) sum[w] = hn::Add(sum[w], high(series[w], x[w]));
  return sum;
}

HWY_INLINE Ways square_root(const Ways& x) {
  Ways inverse;
  inverse.fill(splat_wide(samplers::root_term(3)));
#pragma GCC unroll 8
  for (int i = 2; i >= 0; --i) {
    LATCRYPT_EACH (w, kWays) {
      inverse[w] = hn::Sub(splat_wide(samplers::root_term(i)), top(times(top(x[w]), inverse[w])));
    }
  }
#pragma GCC unroll 8
  for (int newton = 0; newton < 2; ++newton) {
    LATCRYPT_EACH (w, kWays) {
      const Wide near_one = hn::ShiftRight<29>(times(top(times(top(x[w]), inverse[w])), inverse[w]));
      inverse[w] =
          hn::ShiftRight<30>(times(inverse[w], hn::Sub(splat_wide(std::uint64_t{3} << 29U), near_one)));
    }
  }
  Ways root;
  LATCRYPT_EACH (w, kWays) {
    const Wide estimate =
        hn::Sub(hn::ShiftRight<30>(times(top(x[w]), inverse[w])), splat_wide(samplers::kRootBias));
    const Wide remainder = hn::Sub(hn::ShiftRight<2>(x[w]), times(estimate, estimate));
    root[w] = hn::Add(hn::ShiftLeft<32>(estimate),
                      hn::ShiftRight<21>(times(hn::ShiftRight<8>(remainder), inverse[w])));
  }
  return root;
}

HWY_INLINE Ways radius(const Ways& words, Wide scale) {
  Ways energy = exponential(words);
  Ways halvings;
  LATCRYPT_EACH (w, kWays) {
    energy[w] = hn::Or(energy[w], splat_wide(1));
    halvings[w] = hn::ShiftRight<1>(leading_zeros(energy[w]));
    energy[w] = hn::Shl(energy[w], hn::Add(halvings[w], halvings[w]));
  }
  Ways root = square_root(energy);
  LATCRYPT_EACH (w, kWays) {
    root[w] = hn::Shr(hn::Add(times(top(root[w]), scale), top(times(root[w], scale))), halvings[w]);
  }
  return root;
}

/// Returns the cosine and the sine of each angle within its octant, in Q63.
HWY_INLINE std::array<Ways, 2> directions(const Ways& angle_words) {
  Ways x;
  Ways square;
  LATCRYPT_EACH (w, kWays) {
    x[w] = hn::ShiftLeft<3>(angle_words[w]);
    square[w] = hn::Add(times(top(x[w]), top(x[w])), hn::ShiftLeft<1>(top(times(top(x[w]), x[w]))));
  }
  Ways cosine;
  Ways sine;
  cosine.fill(splat_wide(samplers::cosine_term(samplers::kDegree)));
  sine.fill(splat_wide(samplers::sine_term(samplers::kDegree)));
#pragma GCC unroll 8
  for (int i = samplers::kDegree - 1; i >= 0; --i) {
    LATCRYPT_EACH (w, kWays) {
      cosine[w] = hn::Sub(splat_wide(samplers::cosine_term(i)),
                          high(cosine[w], square[w], samplers::cosine_term(i + 1)));
      sine[w] =
          hn::Sub(splat_wide(samplers::sine_term(i)), high(sine[w], square[w], samplers::sine_term(i + 1)));
    }
  }
  LATCRYPT_EACH (w, kWays) {
    cosine[w] = hn::ShiftLeft<11>(cosine[w]);
    sine[w] = hn::ShiftLeft<11>(high(sine[w], x[w]));
  }
  return {cosine, sine};
}

/// Returns the two samples of each lane, side by side in it.
HWY_INLINE Vec turn(Wide radius, Wide cosine, Wide sine, Wide angle_word) {
  const Wide half = splat_wide(std::uint64_t{1} << 34U);
  const Wide along = hn::Add(high(radius, cosine), half);
  const Wide across = hn::Add(high(radius, sine), half);
  const Vec pair =
      hn::ShiftRight<3>(high_halves(by_sign(angle_word, across, along), by_sign(angle_word, along, across)));

  const Vec sign_bits = high_halves(hn::ShiftLeft<1>(angle_word), hn::ShiftLeft<2>(angle_word));
  const Vec negative =
      hn::BitCast(Tag(), hn::BroadcastSignBit(hn::BitCast(hn::RebindToSigned<Tag>(), sign_bits)));
  return hn::Sub(hn::Xor(pair, negative), negative);
}

inline void gaussian(std::uint32_t* HWY_RESTRICT out, const std::uint64_t* HWY_RESTRICT random,
                     std::uint32_t scale, std::size_t count) {
  for (std::size_t i = 0; i < count; i += kWays * kLanes) {
    Ways radii;
    Ways angles;
    LATCRYPT_EACH (w, kWays) hn::LoadInterleaved2(WideTag(), random + i + w * kLanes, radii[w], angles[w]);
    radii = radius(radii, splat_wide(scale));
    const auto [cosines, sines] = directions(angles);
    LATCRYPT_EACH (w, kWays) {
      store(out + i + w * kLanes,
            hn::Add(turn(radii[w], cosines[w], sines[w], angles[w]), splat(host::kSampleBias)));
    }
  }
}

}  // namespace latcrypt::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
