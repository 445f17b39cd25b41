// This file does modular arithmetic on registers of 32-bit lanes.
// kernels.cpp includes it once for each instruction set.

HWY_BEFORE_NAMESPACE();
namespace latcrypt::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::ScalableTag<std::uint32_t>;
using WideTag = hn::Repartition<std::uint64_t, Tag>;
using Vec = hn::Vec<Tag>;
using Wide = hn::Vec<WideTag>;

inline constexpr std::size_t kLanes = hn::MaxLanes(Tag());

/// Keys and ciphertexts outgrow the caches, and the processor's own prefetcher stops at each page. So a loop
/// that reads them asks for what lies this far on, be it in the same polynomial or the next.
inline constexpr std::size_t kWordsAhead = 2048;

HWY_INLINE Vec splat(std::uint32_t x) { return hn::Set(Tag(), x); }
HWY_INLINE Wide splat_wide(std::uint64_t x) { return hn::Set(WideTag(), x); }
HWY_INLINE Vec load(const std::uint32_t* from) { return hn::LoadU(Tag(), from); }
HWY_INLINE void store(std::uint32_t* to, Vec x) { hn::StoreU(x, Tag(), to); }
HWY_INLINE Vec narrow(Wide x) { return hn::BitCast(Tag(), x); }
HWY_INLINE Wide wide(Vec x) { return hn::BitCast(WideTag(), x); }

/// Stores even[0], odd[0], even[1], odd[1] and so on.
HWY_INLINE void store_pairs(std::uint32_t* to, Vec even, Vec odd) {
#if HWY_TARGET == HWY_AVX3
  // Highway 1.0 takes six shuffles for these two.
  const Vec first = hn::Add(hn::ShiftRight<1>(hn::Iota(Tag(), 0)), hn::OddEven(splat(kLanes), splat(0)));
  store(to, Vec{_mm512_permutex2var_epi32(even.raw, first.raw, odd.raw)});
  store(to + kLanes,
        Vec{_mm512_permutex2var_epi32(even.raw, hn::Add(first, splat(kLanes / 2)).raw, odd.raw)});
#else
  hn::StoreInterleaved2(even, odd, Tag(), to);
#endif
}

HWY_INLINE void load_pairs(const std::uint32_t* from, Vec& even, Vec& odd) {
  even = hn::ConcatEven(Tag(), load(from + kLanes), load(from));
  odd = hn::ConcatOdd(Tag(), load(from + kLanes), load(from));
}

/// Moves the odd lanes to the even places where MulEven reads.
HWY_INLINE Vec odds(Vec x) { return hn::Shuffle2301(x); }

/// Puts the high halves of the even and of the odd lanes' products back in their lanes.
HWY_INLINE Vec high_halves(Wide even, Wide odd) { return hn::OddEven(narrow(odd), odds(narrow(even))); }

/// Makes the compiler compute x once. g++ would otherwise repeat its load or its last subtraction for each
/// use.
HWY_INLINE Vec computed(Vec x) {
#if HWY_ARCH_X86
  asm("" : "+v"(x.raw));
#endif
  return x;
}

/// Reduces from [0, 2 bound) to [0, bound).
HWY_INLINE Vec fold(Vec x, Vec bound) { return hn::Min(x, hn::Sub(x, bound)); }

/// A Multiplier holds residues to multiply by, with Shoup's companions for the even and for the odd lanes.
struct Multiplier {
  Vec value;
  Vec even_companion;
  Vec odd_companion;
};

HWY_INLINE Multiplier multiplier(std::uint32_t value, std::uint32_t companion) {
  return {splat(value), splat(companion), splat(companion)};
}

/// Takes any words and returns x w in [0, 2p).
HWY_INLINE Vec shoup(Vec x, const Multiplier& w, Vec p) {
  const Vec quotient = high_halves(hn::MulEven(x, w.even_companion), hn::MulEven(odds(x), w.odd_companion));
  return computed(hn::Sub(hn::Mul(x, w.value), hn::Mul(quotient, p)));
}

}  // namespace latcrypt::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
