// This file computes the negacyclic transform, with Harvey's lazy butterflies and four levels in each pass
// over memory. kernels.cpp includes it once for each instruction set.

HWY_BEFORE_NAMESPACE();
namespace latcrypt::cpu::HWY_NAMESPACE {

/// Eight independent butterflies at each level hide the latency of their products. That pays even where the
/// processor has too few registers for them.
inline constexpr std::size_t kRegisters = 16;
/// The pass at the short strides works on this many adjacent words: four levels between its registers, and
/// the rest inside them.
inline constexpr std::size_t kTail = kRegisters * kLanes;

/// A word holds 16 times a prime of so many bits.
inline constexpr unsigned kLooseBits = 28;

/// Trades the bit that tells a from b for the lane bit kStride, so that lanes kStride apart come to face each
/// other. Doing it again undoes it.
template <std::size_t kStride>
HWY_INLINE void exchange(Vec& a, Vec& b) {
  const Vec low = computed(a);
  b = computed(b);
  if constexpr (kStride == 1) {
    a = hn::OddEven(narrow(hn::ShiftLeft<32>(wide(b))), low);
    b = hn::OddEven(b, odds(low));
  } else if constexpr (kStride == 2) {
    a = narrow(hn::InterleaveLower(WideTag(), wide(low), wide(b)));
    b = narrow(hn::InterleaveUpper(WideTag(), wide(low), wide(b)));
  } else if constexpr (kStride == kLanes / 2) {
    a = hn::ConcatLowerLower(Tag(), b, low);
    b = hn::ConcatUpperUpper(Tag(), b, low);
  } else {
    a = hn::OddEvenBlocks(hn::SwapAdjacentBlocks(b), low);
    b = hn::OddEvenBlocks(b, hn::SwapAdjacentBlocks(low));
  }
}

/// Holds one direction's twiddles and constants in registers. p < 2^30 keeps 4p inside 32 bits.
///
/// Each forward level adds 2p to the bound on its values. A prime of kLooseBits leaves room to fold only at
/// every fourth.
template <bool kLoose>
class Butterflies {
 public:
  HWY_INLINE Butterflies(const Prime& prime, const Twiddles& twiddles)
      : p_(splat(prime.p)),
        twice_p_(splat(2 * prime.p)),
        half_bound_(splat((kLoose ? 8 : 2) * prime.p)),
        half_n_(prime.n / 2),
        values_(twiddles.values.data()),
        companions_(twiddles.companions.data()),
        spread_values_(twiddles.spread_values.data()),
        spread_companions_(twiddles.spread_companions.data()) {}

  [[nodiscard]] HWY_INLINE Multiplier twiddle(std::size_t index) const {
    return multiplier(values_[index], companions_[index]);
  }

  /// Returns the twiddles of the pair of registers that starts at coefficient `at`, once it has been
  /// exchanged down to kStride.
  template <std::size_t kStride>
  [[nodiscard]] HWY_INLINE Multiplier twiddles(std::size_t at) const {
    const std::size_t index = std::countr_zero(kStride) * half_n_ + at / 2;
    const Vec companions = load(spread_companions_ + index);
    return {load(spread_values_ + index), companions,
            kStride == 1 ? load(spread_companions_ + index + 1) : companions};
  }

  /// A pass of up to four levels takes and returns values in [0, 16p), or in [0, 4p) unless kLoose.
  HWY_INLINE void forward(Vec& a, Vec& b, const Multiplier& w, bool starts_pass) const {
    const Vec x = starts_pass || !kLoose ? fold(a, half_bound_) : a;
    const Vec product = shoup(b, w, p_);
    a = hn::Add(x, product);
    b = hn::Sub(hn::Add(x, twice_p_), product);
  }

  /// Takes and returns values in [0, 2p).
  HWY_INLINE void inverse(Vec& a, Vec& b, const Multiplier& w) const {
    const Vec difference = hn::Sub(hn::Add(a, twice_p_), b);
    a = fold(hn::Add(a, b), twice_p_);
    b = shoup(difference, w, p_);
  }

  /// Does the inverse's top level, with the division by n merged into it. Returns residues.
  HWY_INLINE void inverse_last(Vec& a, Vec& b, const Multiplier& scale, const Multiplier& scaled_w) const {
    const Vec difference = hn::Sub(hn::Add(a, twice_p_), b);
    a = fold(shoup(hn::Add(a, b), scale, p_), p_);
    b = fold(shoup(difference, scaled_w, p_), p_);
  }

  /// Reduces from [0, 4p) to residues. Loose values stay as they are.
  [[nodiscard]] HWY_INLINE Vec settle(Vec x) const { return kLoose ? x : fold(fold(x, twice_p_), p_); }

 private:
  Vec p_;
  Vec twice_p_;
  Vec half_bound_;
  std::size_t half_n_;
  const std::uint32_t* values_;
  const std::uint32_t* companions_;
  const std::uint32_t* spread_values_;
  const std::uint32_t* spread_companions_;
};

template <std::size_t kCount>
using Registers = std::array<Vec, kCount>;

template <std::size_t kCount>
HWY_INLINE Registers<kCount> load_strided(const std::uint32_t* from, std::size_t stride) {
  Registers<kCount> x;
  LATCRYPT_EACH (i, kCount) x[i] = load(from + i * stride);
  return x;
}

template <std::size_t kCount>
HWY_INLINE void store_strided(std::uint32_t* to, std::size_t stride, const Registers<kCount>& x) {
  LATCRYPT_EACH (i, kCount) store(to + i * stride, x[i]);
}

/// Does the levels between the registers of one group, from the one that splits it into kParts on.
template <std::size_t kCount, std::size_t kParts = 1>
HWY_INLINE void forward_between(const auto& butterflies, Registers<kCount>& x, std::size_t group) {
  constexpr std::size_t kHalf = kCount / kParts / 2;
  LATCRYPT_EACH (part, kParts) {
    const Multiplier w = butterflies.twiddle(kParts * group + part);
    LATCRYPT_EACH (i, kHalf)
      butterflies.forward(x[2 * part * kHalf + i], x[(2 * part + 1) * kHalf + i], w, kParts == 1);
  }
  if constexpr (kHalf > 1) forward_between<kCount, 2 * kParts>(butterflies, x, group);
}

template <std::size_t kCount, std::size_t kParts = 1>
HWY_INLINE void inverse_between(const auto& butterflies, Registers<kCount>& x, std::size_t group) {
  constexpr std::size_t kHalf = kCount / kParts / 2;
  if constexpr (kHalf > 0) {
    inverse_between<kCount, 2 * kParts>(butterflies, x, group);
    LATCRYPT_EACH (part, kParts) {
      const Multiplier w = butterflies.twiddle(kParts * group + part);
      LATCRYPT_EACH (i, kHalf) butterflies.inverse(x[2 * part * kHalf + i], x[(2 * part + 1) * kHalf + i], w);
    }
  }
}

/// Does the levels inside the registers. After the last, each pair holds its even and its odd coefficients.
template <std::size_t kStride>
HWY_INLINE void forward_within(const auto& butterflies, Registers<kRegisters>& x, std::size_t at) {
  LATCRYPT_EACH (i, kRegisters / 2) exchange<kStride>(x[2 * i], x[2 * i + 1]);
  LATCRYPT_EACH (i, kRegisters / 2) {
    butterflies.forward(x[2 * i], x[2 * i + 1], butterflies.template twiddles<kStride>(at + 2 * i * kLanes),
                        kStride == kLanes / 2);
  }
  if constexpr (kStride > 1) forward_within<kStride / 2>(butterflies, x, at);
}

template <std::size_t kStride>
HWY_INLINE void inverse_within(const auto& butterflies, Registers<kRegisters>& x, std::size_t at) {
  LATCRYPT_EACH (i, kRegisters / 2) {
    butterflies.inverse(x[2 * i], x[2 * i + 1], butterflies.template twiddles<kStride>(at + 2 * i * kLanes));
  }
  LATCRYPT_EACH (i, kRegisters / 2) exchange<kStride>(x[2 * i], x[2 * i + 1]);
  if constexpr (kStride < kLanes / 2) inverse_within<2 * kStride>(butterflies, x, at);
}

/// Makes one pass over memory, from the level that has so many groups on.
template <std::size_t kCount, bool kForward>
HWY_INLINE void pass(const auto& butterflies, std::uint32_t* a, std::size_t n, std::size_t groups) {
  const std::size_t stride = n / groups / kCount;
  for (std::size_t group = 0; group < groups; ++group) {
    for (std::uint32_t *at = a + kCount * group * stride, *end = at + stride; at != end; at += kLanes) {
      Registers<kCount> x = load_strided<kCount>(at, stride);
      if constexpr (kForward) {
        forward_between<kCount>(butterflies, x, groups + group);
      } else {
        inverse_between<kCount>(butterflies, x, groups + group);
      }
      store_strided(at, stride, x);
    }
  }
}

template <std::size_t kCount>
HWY_INLINE void last_inverse_pass(const Prime& prime, const auto& butterflies, std::uint32_t* a) {
  const std::uint32_t scaled_twiddle = prime.multiply(prime.inverse.values[1], prime.n_inverse);
  const Multiplier scale = multiplier(prime.n_inverse, prime.companion(prime.n_inverse));
  const Multiplier scaled_w = multiplier(scaled_twiddle, prime.companion(scaled_twiddle));
  const std::size_t stride = prime.n / kCount;
  for (std::uint32_t* at = a; at != a + stride; at += kLanes) {
    Registers<kCount> x = load_strided<kCount>(at, stride);
    inverse_between<kCount, 2>(butterflies, x, 1);
    LATCRYPT_EACH (i, kCount / 2) butterflies.inverse_last(x[i], x[kCount / 2 + i], scale, scaled_w);
    store_strided(at, stride, x);
  }
}

/// The top pass takes the one to four levels that the others leave, on this many registers.
HWY_INLINE std::size_t top_count(std::size_t n) {
  return std::size_t{2} << (std::countr_zero(n / kTail) - 1) % std::countr_zero(kRegisters);
}

template <bool kLoose>
HWY_NOINLINE void forward(const Prime& prime, std::uint32_t* HWY_RESTRICT a) {
  const std::size_t n = prime.n;
  if (n <= kTail) return reference::kernels().forward(prime, a);
  const Butterflies<kLoose> butterflies(prime, prime.forward);

  std::size_t groups = top_count(n) == kRegisters ? 1 : top_count(n);
  if (groups == 2) pass<2, true>(butterflies, a, n, 1);
  if (groups == 4) pass<4, true>(butterflies, a, n, 1);
  if (groups == 8) pass<8, true>(butterflies, a, n, 1);
  for (; groups < n / kTail; groups *= kRegisters) pass<kRegisters, true>(butterflies, a, n, groups);

  for (std::size_t at = 0; at < n; at += kTail) {
    Registers<kRegisters> x = load_strided<kRegisters>(a + at, kLanes);
    forward_between<kRegisters>(butterflies, x, groups + at / kTail);
    forward_within<kLanes / 2>(butterflies, x, at);
    LATCRYPT_EACH (i, kRegisters / 2) {
      store_pairs(a + at + 2 * i * kLanes, butterflies.settle(x[2 * i]), butterflies.settle(x[2 * i + 1]));
    }
  }
}

inline void forward_loosely(const Prime& prime, std::uint32_t* a) {
  return prime.bits <= kLooseBits ? forward<true>(prime, a) : forward<false>(prime, a);
}

inline void inverse(const Prime& prime, std::uint32_t* HWY_RESTRICT a) {
  const std::size_t n = prime.n;
  if (n <= kTail) return reference::kernels().inverse(prime, a);
  const Butterflies<false> butterflies(prime, prime.inverse);

  for (std::size_t at = 0; at < n; at += kTail) {
    Registers<kRegisters> x;
    LATCRYPT_EACH (i, kRegisters / 2) load_pairs(a + at + 2 * i * kLanes, x[2 * i], x[2 * i + 1]);
    inverse_within<1>(butterflies, x, at);
    inverse_between<kRegisters>(butterflies, x, (n + at) / kTail);
    store_strided(a + at, kLanes, x);
  }
  for (std::size_t groups = n / kTail / kRegisters; groups > 1; groups /= kRegisters) {
    pass<kRegisters, false>(butterflies, a, n, groups);
  }
  if (top_count(n) == 2) last_inverse_pass<2>(prime, butterflies, a);
  if (top_count(n) == 4) last_inverse_pass<4>(prime, butterflies, a);
  if (top_count(n) == 8) last_inverse_pass<8>(prime, butterflies, a);
  if (top_count(n) == kRegisters) last_inverse_pass<kRegisters>(prime, butterflies, a);
}

}  // namespace latcrypt::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
