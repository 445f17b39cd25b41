// Sums of products, and gadget digits.
// A part of kernels.cpp, included once for each instruction set.

HWY_BEFORE_NAMESPACE();
namespace latcrypt::cpu::HWY_NAMESPACE {

/// Sums of 64-bit products for each lane, reduced once at the end.
struct Sum {
  Wide even;
  Wide odd;

  HWY_INLINE void add(Vec left, Vec right_even, Vec right_odd) {
    even = hn::Add(even, hn::MulEven(left, right_even));
    odd = hn::Add(odd, hn::MulEven(odds(left), right_odd));
  }

  /// Montgomery's reduction: takes sums below 2^33 p and returns sum / 2^32 in (0, 3p).
  [[nodiscard]] HWY_INLINE Vec reduce(Vec p, Vec word_inverse) const {
    const Wide even_rest = hn::Sub(even, hn::MulEven(narrow(hn::MulEven(narrow(even), word_inverse)), p));
    const Wide odd_rest = hn::Sub(odd, hn::MulEven(narrow(hn::MulEven(narrow(odd), word_inverse)), p));
    return hn::Add(high_halves(even_rest, odd_rest), p);
  }
};

inline constexpr std::size_t kLineWords = 16;
inline constexpr std::size_t kPerLine = kLineWords / kLanes;

// Polynomials lie a multiple of 4 KiB apart and compete for the same cache sets. Reading all the terms side
// by side takes longer than adding a few at a time to a tile of sums.
inline constexpr std::size_t kTileWords = 2048;
inline constexpr std::size_t kSideBySide = 4;

/// The first terms start the tile's sums. The last ones reduce them into `out` instead of storing them.
template <std::size_t kCount, bool kFirst, bool kLast>
HWY_INLINE void dot_tile(const Prime& prime, std::uint32_t* HWY_RESTRICT out, Sum* HWY_RESTRICT tile,
                         const host::Term* next, std::size_t first, std::size_t end) {
  const Vec p = splat(prime.p);
  const Vec word_inverse = splat(prime.word_inverse);
  const Multiplier undo_reduction = multiplier(prime.word, prime.word_companion);
  std::array<host::Term, kCount> terms;
  LATCRYPT_EACH (t, kCount) terms[t] = next[t];
  for (std::size_t line = first; line < end; line += kLineWords) {
    LATCRYPT_EACH (t, kCount) __builtin_prefetch(terms[t].right + line + kWordsAhead / kSideBySide);
    LATCRYPT_EACH (v, kPerLine) {
      const std::size_t i = line + v * kLanes;
      Sum sum = kFirst ? Sum{splat_wide(0), splat_wide(0)} : tile[v];
      LATCRYPT_EACH (t, kCount) {
        const Vec right = load(terms[t].right + i);
        sum.add(load(terms[t].left + i), right, odds(right));
      }
      if constexpr (kLast) {
        const Vec total = fold(shoup(sum.reduce(p, word_inverse), undo_reduction, p), p);
        store(out + i, fold(hn::Add(total, load(out + i)), p));
      } else {
        tile[v] = sum;
      }
    }
    if constexpr (!kFirst || !kLast) tile += kPerLine;  // Otherwise there is none.
  }
}

template <bool kFirst, std::size_t kCount = kSideBySide>
HWY_INLINE void last_dot_tile(const Prime& prime, std::uint32_t* out, Sum* tile,
                              std::span<const host::Term> terms, std::size_t first, std::size_t end) {
  if (terms.size() == kCount)
    return dot_tile<kCount, kFirst, true>(prime, out, tile, terms.data(), first, end);
  if constexpr (kCount > 1) last_dot_tile<kFirst, kCount - 1>(prime, out, tile, terms, first, end);
}

inline void dot(const Prime& prime, std::uint32_t* out, std::span<const host::Term> terms) {
  if (prime.n < kLineWords) return reference::kernels().dot(prime, out, terms);
  if (terms.size() <= kSideBySide) return last_dot_tile<true>(prime, out, nullptr, terms, 0, prime.n);
  std::array<Sum, kTileWords / kLanes> tile;
  for (std::size_t first = 0; first < prime.n; first += kTileWords) {
    const std::size_t end = std::min(prime.n, first + kTileWords);
    dot_tile<kSideBySide, true, false>(prime, out, tile.data(), terms.data(), first, end);
    std::span rest = terms.subspan(kSideBySide);
    for (; rest.size() > kSideBySide; rest = rest.subspan(kSideBySide))
      dot_tile<kSideBySide, false, false>(prime, out, tile.data(), rest.data(), first, end);
    last_dot_tile<false>(prime, out, tile.data(), rest, first, end);
  }
  wipe(tile.data(), std::min(prime.n, kTileWords) / kLanes * sizeof(Sum));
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

inline void cut_digit(const Digit& digit, std::uint32_t* HWY_RESTRICT out,
                      const std::uint32_t* HWY_RESTRICT in, std::uint32_t bias, bool negate, std::size_t n) {
  if (n < kLanes) return reference::kernels().cut_digit(digit, out, in, bias, negate, n);
  const hn::RebindToSigned<Tag> signed_tag;
  const Vec p = splat(digit.p);
  const Vec carry = splat(digit.carry);
  const Vec mask = splat(digit.mask);
  const Vec half = splat(digit.half);
  // Negating a residue only flips its sign, and the digits of zero are zero under either sign.
  const Vec flip = splat(negate ? ~0U : 0U);
  const int shift = static_cast<int>(digit.shift);
  for (std::size_t i = 0; i < n; i += kLanes) {
    const Vec residue = load(in + i);
    const Vec mirrored = hn::Sub(p, residue);
    const auto above_half = hn::BroadcastSignBit(hn::BitCast(signed_tag, hn::Sub(mirrored, residue)));
    const Vec negative = hn::Xor(hn::BitCast(Tag(), above_half), flip);
    const Vec field = hn::ShiftRightSame(hn::Add(hn::Min(residue, mirrored), carry), shift);
    const Vec value = hn::Sub(hn::And(field, mask), half);
    store(out + i, hn::Add(hn::Sub(hn::Xor(value, negative), negative), splat(bias)));
  }
}

}  // namespace latcrypt::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
