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
// by side takes over twice as long as adding one term at a time to a tile of sums.
inline constexpr std::size_t kTileWords = 1024;

/// The first term starts the tile's sums. The last one reduces them into `out` instead of storing them.
template <bool kFirst, bool kLast>
HWY_INLINE void dot_tile(const Prime& prime, std::uint32_t* HWY_RESTRICT out, Sum* HWY_RESTRICT tile,
                         host::Term term, std::size_t first, std::size_t end) {
  const Vec p = splat(prime.p);
  const Vec word_inverse = splat(prime.word_inverse);
  const Multiplier undo_reduction = multiplier(prime.word, prime.word_companion);
  for (std::size_t line = first; line < end; line += kLineWords) {
    // A large matrix is read once, in pieces too short for the processor's own prefetcher. What lies a tile
    // further on is wanted next, be it in this polynomial or the following one.
    __builtin_prefetch(term.right + line + (end - first), 0, 2);
    LATCRYPT_EACH (v, kPerLine) {
      const std::size_t i = line + v * kLanes;
      Sum sum = kFirst ? Sum{splat_wide(0), splat_wide(0)} : tile[v];
      const Vec right = load(term.right + i);
      sum.add(load(term.left + i), right, odds(right));
      if constexpr (kLast) {
        const Vec total = fold(shoup(sum.reduce(p, word_inverse), undo_reduction, p), p);
        store(out + i, fold(hn::Add(total, load(out + i)), p));
      } else {
        tile[v] = sum;
      }
    }
    tile += kPerLine;
  }
}

inline void dot(const Prime& prime, std::uint32_t* out, std::span<const host::Term> terms) {
  if (prime.n < kLineWords) return reference::kernels().dot(prime, out, terms);
  std::array<Sum, kTileWords / kLanes> tile;
  for (std::size_t first = 0; first < prime.n; first += kTileWords) {
    const std::size_t end = std::min(prime.n, first + kTileWords);
    if (terms.size() == 1) {
      dot_tile<true, true>(prime, out, tile.data(), terms.front(), first, end);
      continue;
    }
    dot_tile<true, false>(prime, out, tile.data(), terms.front(), first, end);
    for (const host::Term& term : terms.subspan(1, terms.size() - 2)) {
      dot_tile<false, false>(prime, out, tile.data(), term, first, end);
    }
    dot_tile<false, true>(prime, out, tile.data(), terms.back(), first, end);
  }
  if (terms.size() != 1) wipe(tile.data(), sizeof tile);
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
