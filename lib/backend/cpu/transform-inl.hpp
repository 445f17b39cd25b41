// The negacyclic transform, with Harvey's lazy butterflies and two levels in each pass over memory.
// A part of kernels.cpp, included once for each instruction set.

HWY_BEFORE_NAMESPACE();
namespace latcrypt::cpu::HWY_NAMESPACE {

/// The last pass works on four registers: two levels between them, and the rest inside them.
inline constexpr std::size_t kTail = 4 * kLanes;

/// Trades the bit that tells a from b for the lane bit kStride, so that lanes kStride apart come to face each
/// other. Doing it again undoes it.
template <std::size_t kStride>
HWY_INLINE void exchange(Vec& a, Vec& b) {
  const Vec low = a;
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

/// One direction's twiddles and butterflies, held in registers. p < 2^30 keeps 4p inside 32 bits.
class Butterflies {
 public:
  HWY_INLINE Butterflies(const Prime& prime, const Twiddles& twiddles)
      : p_(splat(prime.p)),
        twice_p_(splat(2 * prime.p)),
        half_n_(prime.n / 2),
        values_(twiddles.values.data()),
        companions_(twiddles.companions.data()),
        spread_values_(twiddles.spread_values.data()),
        spread_companions_(twiddles.spread_companions.data()) {}

  [[nodiscard]] HWY_INLINE Multiplier twiddle(std::size_t index) const {
    return multiplier(values_[index], companions_[index]);
  }

  /// For the pair of registers that starts at coefficient `at`, once it has been exchanged down to kStride.
  template <std::size_t kStride>
  [[nodiscard]] HWY_INLINE Multiplier twiddles(std::size_t at) const {
    const std::size_t index = std::countr_zero(kStride) * half_n_ + at / 2;
    const Vec companions = load(spread_companions_ + index);
    return {load(spread_values_ + index), companions,
            kStride == 1 ? load(spread_companions_ + index + 1) : companions};
  }

  /// Takes and returns values in [0, 4p).
  HWY_INLINE void forward(Vec& a, Vec& b, const Multiplier& w) const {
    const Vec x = fold(a, twice_p_);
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

  /// The inverse's top level, with the division by n merged into it. Returns residues.
  HWY_INLINE void inverse_last(Vec& a, Vec& b, const Multiplier& scale, const Multiplier& scaled_w) const {
    const Vec difference = hn::Sub(hn::Add(a, twice_p_), b);
    a = fold(shoup(hn::Add(a, b), scale, p_), p_);
    b = fold(shoup(difference, scaled_w, p_), p_);
  }

  /// From [0, 4p) to residues.
  [[nodiscard]] HWY_INLINE Vec settle(Vec x) const { return fold(fold(x, twice_p_), p_); }

 private:
  Vec p_;
  Vec twice_p_;
  std::size_t half_n_;
  const std::uint32_t* values_;
  const std::uint32_t* companions_;
  const std::uint32_t* spread_values_;
  const std::uint32_t* spread_companions_;
};

/// Four registers, `stride` words apart.
struct Quad {
  HWY_INLINE Quad() = default;
  HWY_INLINE Quad(const std::uint32_t* from, std::size_t stride)
      : a(load(from)), b(load(from + stride)), c(load(from + 2 * stride)), d(load(from + 3 * stride)) {}

  HWY_INLINE void save(std::uint32_t* to, std::size_t stride) const {
    store(to, a);
    store(to + stride, b);
    store(to + 2 * stride, c);
    store(to + 3 * stride, d);
  }

  Vec a, b, c, d;
};

/// The twiddles of one group at one level, and of its two halves at the next.
struct TwoLevels {
  HWY_INLINE TwoLevels(const Butterflies& butterflies, std::size_t group)
      : outer(butterflies.twiddle(group)),
        low(butterflies.twiddle(2 * group)),
        high(butterflies.twiddle(2 * group + 1)) {}

  HWY_INLINE void forward(const Butterflies& butterflies, Quad& x) const {
    butterflies.forward(x.a, x.c, outer);
    butterflies.forward(x.b, x.d, outer);
    butterflies.forward(x.a, x.b, low);
    butterflies.forward(x.c, x.d, high);
  }

  HWY_INLINE void inverse(const Butterflies& butterflies, Quad& x) const {
    butterflies.inverse(x.a, x.b, low);
    butterflies.inverse(x.c, x.d, high);
    butterflies.inverse(x.a, x.c, outer);
    butterflies.inverse(x.b, x.d, outer);
  }

  Multiplier outer, low, high;
};

// After the last level, a and c hold the even coefficients of their pairs, and b and d the odd ones.
template <std::size_t kStride>
HWY_INLINE void forward_within(const Butterflies& butterflies, Quad& x, std::size_t at) {
  exchange<kStride>(x.a, x.b);
  exchange<kStride>(x.c, x.d);
  butterflies.forward(x.a, x.b, butterflies.twiddles<kStride>(at));
  butterflies.forward(x.c, x.d, butterflies.twiddles<kStride>(at + 2 * kLanes));
  if constexpr (kStride > 1) forward_within<kStride / 2>(butterflies, x, at);
}

template <std::size_t kStride>
HWY_INLINE void inverse_within(const Butterflies& butterflies, Quad& x, std::size_t at) {
  butterflies.inverse(x.a, x.b, butterflies.twiddles<kStride>(at));
  butterflies.inverse(x.c, x.d, butterflies.twiddles<kStride>(at + 2 * kLanes));
  exchange<kStride>(x.a, x.b);
  exchange<kStride>(x.c, x.d);
  if constexpr (kStride < kLanes / 2) inverse_within<2 * kStride>(butterflies, x, at);
}

/// Whether the levels above the last pass are odd in number, so that the top one runs alone.
HWY_INLINE bool has_lone_level(std::size_t n) { return std::countr_zero(n / kTail) % 2 != 0; }

inline void forward(const Prime& prime, std::uint32_t* HWY_RESTRICT a) {
  const std::size_t n = prime.n;
  if (n < 2 * kTail) return reference::kernels().forward(prime, a);
  const Butterflies butterflies(prime, prime.forward);

  std::size_t groups = 1;
  if (has_lone_level(n)) {
    const Multiplier w = butterflies.twiddle(1);
    for (std::size_t i = 0; i < n / 2; i += 2 * kLanes) {
      for (std::uint32_t* low : {a + i, a + i + kLanes}) {
        Vec x = load(low);
        Vec y = load(low + n / 2);
        butterflies.forward(x, y, w);
        store(low, x);
        store(low + n / 2, y);
      }
    }
    groups = 2;
  }
  for (std::size_t stride = n / groups / 4; stride > kLanes; groups *= 4, stride /= 4) {
    for (std::size_t group = 0; group < groups; ++group) {
      const TwoLevels levels(butterflies, groups + group);
      for (std::uint32_t *at = a + 4 * group * stride, *end = at + stride; at != end; at += kLanes) {
        Quad x(at, stride);
        levels.forward(butterflies, x);
        x.save(at, stride);
      }
    }
  }
  for (std::size_t at = 0; at < n; at += kTail) {
    Quad x(a + at, kLanes);
    TwoLevels(butterflies, groups + at / kTail).forward(butterflies, x);
    forward_within<kLanes / 2>(butterflies, x, at);
    hn::StoreInterleaved2(butterflies.settle(x.a), butterflies.settle(x.b), Tag(), a + at);
    hn::StoreInterleaved2(butterflies.settle(x.c), butterflies.settle(x.d), Tag(), a + at + 2 * kLanes);
  }
}

inline void inverse(const Prime& prime, std::uint32_t* HWY_RESTRICT a) {
  const std::size_t n = prime.n;
  if (n < 2 * kTail) return reference::kernels().inverse(prime, a);
  const Butterflies butterflies(prime, prime.inverse);

  std::size_t groups = n / kTail;
  for (std::size_t at = 0; at < n; at += kTail) {
    Quad x;
    hn::LoadInterleaved2(Tag(), a + at, x.a, x.b);
    hn::LoadInterleaved2(Tag(), a + at + 2 * kLanes, x.c, x.d);
    inverse_within<1>(butterflies, x, at);
    TwoLevels(butterflies, groups + at / kTail).inverse(butterflies, x);
    x.save(a + at, kLanes);
  }
  std::size_t stride = kTail;
  for (groups /= 4; groups > 1; groups /= 4, stride *= 4) {
    for (std::size_t group = 0; group < groups; ++group) {
      const TwoLevels levels(butterflies, groups + group);
      for (std::uint32_t *at = a + 4 * group * stride, *end = at + stride; at != end; at += kLanes) {
        Quad x(at, stride);
        levels.inverse(butterflies, x);
        x.save(at, stride);
      }
    }
  }

  const std::uint32_t scaled_twiddle = prime.multiply(prime.inverse.values[1], prime.n_inverse);
  const Multiplier scale = multiplier(prime.n_inverse, prime.companion(prime.n_inverse));
  const Multiplier scaled_w = multiplier(scaled_twiddle, prime.companion(scaled_twiddle));
  const TwoLevels top_levels(butterflies, 1);
  const bool lone = has_lone_level(n);
  for (std::uint32_t* at = a; at != a + n / 4; at += kLanes) {
    Quad x(at, n / 4);
    if (!lone) {
      butterflies.inverse(x.a, x.b, top_levels.low);
      butterflies.inverse(x.c, x.d, top_levels.high);
    }
    butterflies.inverse_last(x.a, x.c, scale, scaled_w);
    butterflies.inverse_last(x.b, x.d, scale, scaled_w);
    x.save(at, n / 4);
  }
}

}  // namespace latcrypt::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
