// This file computes sums of products, and gadget digits.
// kernels.cpp includes it once for each instruction set.

HWY_BEFORE_NAMESPACE();
namespace latcrypt::cpu::HWY_NAMESPACE {

/// A Sum adds up 64-bit products for each lane, and is reduced once at the end.
struct Sum {
  Wide even;
  Wide odd;

  HWY_INLINE void add(Vec left, Vec right_even, Vec right_odd) {
    even = hn::Add(even, hn::MulEven(left, right_even));
    odd = hn::Add(odd, hn::MulEven(odds(left), right_odd));
  }

  /// Montgomery's reduction returns sum / 2^32, in (0, 3p) for sums below 2^33 p, and in a word for any below
  /// 2^63.
  [[nodiscard]] HWY_INLINE Vec reduce(Vec p, Vec word_inverse) const {
    const Wide even_rest = hn::Sub(even, hn::MulEven(narrow(hn::MulEven(narrow(even), word_inverse)), p));
    const Wide odd_rest = hn::Sub(odd, hn::MulEven(narrow(hn::MulEven(narrow(odd), word_inverse)), p));
    return hn::Add(high_halves(even_rest, odd_rest), p);
  }
};

/// Adds sums of products to residues.
class Reducer {
 public:
  HWY_INLINE Reducer(const Prime& prime, std::size_t terms, bool loose)
      : p_(splat(prime.p)),
        twice_p_(splat(2 * prime.p)),
        is_short_(!loose && terms << prime.bits <= std::size_t{1} << 31U),
        shift_(splat_wide(prime.bits - 1)),
        reciprocal_(splat(static_cast<std::uint32_t>(prime.reciprocal >> (33 - prime.bits)))),
        word_inverse_(splat(prime.word_inverse)),
        word_(multiplier(prime.word, prime.word_companion)) {}

  [[nodiscard]] HWY_INLINE Vec add(Vec residues, const Sum& sum) const {
    const Vec reduced = is_short_ ? barrett(sum) : shoup(sum.reduce(p_, word_inverse_), word_, p_);
    return fold(fold(hn::Add(reduced, residues), twice_p_), p_);
  }

 private:
  // The sums must fit a word once bits - 1 low bits are cut off. That cut, the reciprocal's and the
  // quotient's each take less than 1 off the quotient, so the result is below 3p.
  [[nodiscard]] HWY_INLINE Vec barrett(const Sum& sum) const {
    const Vec quotient = high_halves(hn::MulEven(narrow(hn::Shr(sum.even, shift_)), reciprocal_),
                                     hn::MulEven(narrow(hn::Shr(sum.odd, shift_)), reciprocal_));
    return hn::Sub(hn::OddEven(odds(narrow(sum.odd)), narrow(sum.even)), hn::Mul(quotient, p_));
  }

  Vec p_;
  Vec twice_p_;
  bool is_short_;
  Wide shift_;
  Vec reciprocal_;
  Vec word_inverse_;
  Multiplier word_;
};

inline constexpr std::size_t kLineWords = 16;
inline constexpr std::size_t kPerLine = kLineWords / kLanes;
/// A dot product reads many polynomials at once, so it looks less far ahead in each than kWordsAhead.
inline constexpr std::size_t kTermWordsAhead = 8 * kLineWords;

// Polynomials lie a multiple of 4 KiB apart and compete for the same cache sets, so each line is used whole
// before the next term's is read.
template <std::size_t kCount = host::kMaxTerms>
HWY_INLINE void dot_of(const Prime& prime, std::uint32_t* out, const std::uint32_t* start,
                       std::span<const host::Term> given, bool loose) {
  if constexpr (kCount > 1) {
    if (given.size() < kCount) return dot_of<kCount - 1>(prime, out, start, given, loose);
  }
  const Reducer reducer(prime, kCount, loose);
  std::array<host::Term, kCount> terms;
  LATCRYPT_EACH (t, kCount) terms[t] = given[t];
  for (std::size_t line = 0, n = prime.n; line < n; line += kLineWords) {
    std::array<Sum, kPerLine> sums;
    sums.fill({splat_wide(0), splat_wide(0)});
    LATCRYPT_EACH (t, kCount) {
      __builtin_prefetch(terms[t].right + line + kTermWordsAhead);
      LATCRYPT_EACH (v, kPerLine) {
        const Vec right = computed(load(terms[t].right + line + v * kLanes));
        sums[v].add(computed(load(terms[t].left + line + v * kLanes)), right, odds(right));
      }
    }
    LATCRYPT_EACH (v, kPerLine) {
      const std::size_t i = line + v * kLanes;
      store(out + i, reducer.add(load(start + i), sums[v]));
    }
  }
}

inline void dot(const Prime& prime, std::uint32_t* out, const std::uint32_t* start,
                std::span<const host::Term> terms, bool loose) {
  if (prime.n < kLineWords) return reference::kernels().dot(prime, out, start, terms, loose);
  dot_of(prime, out, start, terms, loose);
}

inline std::uint32_t inner_product(const Prime& prime, host::Term term) {
  // The sixteen products of so many registers' pairs of lanes fit 64 bits.
  constexpr std::size_t kRegistersEach = 8;
  if (prime.n < kRegistersEach * kLanes) return reference::kernels().inner_product(prime, term);
  Wide low = splat_wide(0);
  Wide high = splat_wide(0);
  for (std::size_t i = 0; i < prime.n; i += kRegistersEach * kLanes) {
    Sum sum{splat_wide(0), splat_wide(0)};
    LATCRYPT_EACH (v, kRegistersEach) {
      __builtin_prefetch(term.left + i + v * kLanes + kWordsAhead);
      const Vec right = load(term.right + i + v * kLanes);
      sum.add(load(term.left + i + v * kLanes), right, odds(right));
    }
    const Wide both = hn::Add(sum.even, sum.odd);
    low = hn::Add(low, hn::And(both, splat_wide(0xffffffffU)));
    high = hn::Add(high, hn::ShiftRight<32>(both));
  }
  const std::uint64_t upper = prime.reduce(hn::GetLane(hn::SumOfLanes(WideTag(), high)));
  return prime.reduce((upper << 32U) + hn::GetLane(hn::SumOfLanes(WideTag(), low)));
}

inline void scaled_sum(const Prime& prime, std::uint32_t* HWY_RESTRICT out,
                       std::span<const host::ScaledTerm> terms, std::uint32_t offset, std::size_t length) {
  const std::size_t whole = length - length % kLineWords;
  std::array<host::ScaledTerm, host::kMaxTerms> tails{};
  for (std::size_t t = 0; t < terms.size(); ++t) tails[t] = {terms[t].words + whole, terms[t].scalar};
  reference::kernels().scaled_sum(prime, out + whole, {tails.data(), terms.size()}, offset, length - whole);
  if (whole == 0) return;

  // Scalars times 2^32 cancel the division in the reduction.
  std::array<std::uint32_t, host::kMaxTerms> scalars{};
  for (std::size_t t = 0; t < terms.size(); ++t)
    scalars[t] = prime.reduce(std::uint64_t{terms[t].scalar} << 32U);
  const Wide start = splat_wide(prime.reduce(std::uint64_t{offset} << 32U));
  const Vec p = splat(prime.p);
  const Vec twice_p = hn::Add(p, p);
  const Vec word_inverse = splat(prime.word_inverse);
  for (std::size_t i = 0; i < whole; i += kLineWords) {
    std::array<Sum, kPerLine> sums;
    sums.fill({start, start});
    for (std::size_t t = 0; t < terms.size(); ++t) {
      const Vec scalar = splat(scalars[t]);
      for (std::size_t v = 0; v < kPerLine; ++v)
        sums[v].add(load(terms[t].words + i + v * kLanes), scalar, scalar);
    }
    for (std::size_t v = 0; v < kPerLine; ++v) {
      const Vec total = hn::Add(sums[v].reduce(p, word_inverse), load(out + i + v * kLanes));
      store(out + i + v * kLanes, fold(fold(total, twice_p), p));
    }
  }
}

inline void add_words(const Prime& prime, std::uint32_t* HWY_RESTRICT out,
                      const std::uint32_t* HWY_RESTRICT words, std::uint32_t least, std::uint32_t largest,
                      std::uint32_t offset, std::size_t length) {
  const std::size_t whole = length - length % kLanes;
  reference::kernels().add_words(prime, out + whole, words + whole, least, largest, offset, length - whole);
  const Vec p = splat(prime.p);
  const Vec twice_p = hn::Add(p, p);
  if (largest - least < prime.p) {
    const Vec shift = splat(prime.reduce(std::uint64_t{least} + offset) - least);
    for (std::size_t i = 0; i < whole; i += kLanes)
      store(out + i, fold(fold(hn::Add(hn::Add(load(words + i), shift), load(out + i)), twice_p), p));
    return;
  }
  const Vec reciprocal = splat(prime.companion(1));
  const Vec shift = splat(offset);
  for (std::size_t i = 0; i < whole; i += kLanes) {
    const Vec x = computed(load(words + i));
    const Vec quotient = high_halves(hn::MulEven(x, reciprocal), hn::MulEven(odds(x), reciprocal));
    const Vec below_twice_p = hn::Sub(x, hn::Mul(quotient, p));
    store(out + i, fold(fold(hn::Add(hn::Add(below_twice_p, shift), load(out + i)), twice_p), p));
  }
}

inline void cut_digit(const Digit& digit, std::uint32_t* HWY_RESTRICT out,
                      const std::uint32_t* HWY_RESTRICT in, std::uint32_t bias, bool negate, std::size_t n) {
  if (n < kLanes) return reference::kernels().cut_digit(digit, out, in, bias, negate, n);
  const hn::RebindToSigned<Tag> signed_tag;
  const Vec p = splat(digit.p);
  const Vec carry = splat(digit.carry);
  const Vec mask = splat(digit.mask);
  const Vec shift = splat(digit.shift);
  const Vec below = splat(bias - digit.half);
  const Vec above = splat(bias + digit.half);
  // Negating zero gives p here, whose magnitude is zero too.
  for (std::size_t i = 0; i < n; i += kLanes) {
    const Vec loaded = load(in + i);
    const Vec residue = negate ? hn::Sub(p, loaded) : loaded;
    const Vec mirrored = negate ? loaded : hn::Sub(p, loaded);
    const auto negative = hn::Lt(hn::BitCast(signed_tag, mirrored), hn::BitCast(signed_tag, residue));
    const Vec field = hn::And(hn::Shr(hn::Add(hn::Min(residue, mirrored), carry), shift), mask);
    store(out + i,
          hn::IfThenElse(hn::RebindMask(Tag(), negative), hn::Sub(above, field), hn::Add(below, field)));
  }
}

}  // namespace latcrypt::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
