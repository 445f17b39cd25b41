// This file packs and unpacks bit fields, a register at a time.
// kernels.cpp includes it once for each instruction set.

HWY_BEFORE_NAMESPACE();
namespace latcrypt::cpu::HWY_NAMESPACE {

/// So many fields of any width are a whole number of words, and of pairs of registers.
inline constexpr std::size_t kFieldGroup = 32;
inline constexpr std::size_t kRegisterBytes = kLanes * sizeof(std::uint32_t);

using LaneTable = std::array<std::uint32_t, kLanes>;

/// The even and odd lanes of a register may hold fields of different widths: a pair then is one wide field.
struct FieldLayout {
  unsigned even_bits;
  unsigned odd_bits;

  /// A register must fill whole bytes, and no word may touch more than three fields.
  [[nodiscard]] bool suits() const { return odd_bits >= 16 && start(kLanes) % 8 == 0; }
  [[nodiscard]] std::size_t bytes() const { return start(kLanes) / 8; }
  [[nodiscard]] std::uint32_t start(std::size_t lane) const {
    return static_cast<std::uint32_t>(lane / 2 * (even_bits + odd_bits) + lane % 2 * even_bits);
  }
};

/// A Piece is one part of each lane of a result: another lane, shifted and masked.
struct Piece {
  LaneTable lanes{};
  LaneTable shifts{};
  LaneTable masks{};

  [[nodiscard]] HWY_INLINE Vec pick(Vec x) const {
    return hn::TableLookupLanes(x, hn::IndicesFromVec(Tag(), load(lanes.data())));
  }
  [[nodiscard]] HWY_INLINE Vec lowered(Vec x) const {
    return hn::And(hn::Shr(pick(x), load(shifts.data())), load(masks.data()));
  }
  [[nodiscard]] HWY_INLINE Vec raised(Vec x) const {
    return hn::And(hn::Shl(pick(x), load(shifts.data())), load(masks.data()));
  }
  void set(std::size_t lane, std::size_t from, std::uint32_t shift, std::uint32_t mask) {
    if (from >= kLanes || shift >= 32) return;
    lanes[lane] = static_cast<std::uint32_t>(from);
    shifts[lane] = shift;
    masks[lane] = mask;
  }
};

class FieldWriter {
 public:
  HWY_INLINE FieldWriter(ByteSpan run, FieldLayout layout) : rest_(run), bytes_(layout.bytes()) {
    for (std::uint32_t word = 0, lane = 0; word < kLanes; ++word) {
      while (layout.start(lane + 1) <= 32 * word) ++lane;
      pieces_[0].set(word, lane, 32 * word - layout.start(lane), ~0U);
      for (const std::uint32_t next : {1U, 2U})
        pieces_[next].set(word, lane + next, layout.start(lane + next) - 32 * word, ~0U);
    }
  }

  /// A whole register is stored where there is room; the next one overwrites what is too much.
  HWY_INLINE void write(Vec fields) {
    const Vec words =
        hn::Or(pieces_[0].lowered(fields), hn::Or(pieces_[1].raised(fields), pieces_[2].raised(fields)));
    const hn::Repartition<std::uint8_t, Tag> bytes;
    if (HWY_LIKELY(rest_.size() >= kRegisterBytes)) {
      hn::StoreU(hn::BitCast(bytes, words), bytes, rest_.data());
    } else {
      LaneTable last;
      store(last.data(), words);
      std::memcpy(rest_.data(), last.data(), bytes_);
      wipe(last.data(), sizeof last);
    }
    rest_ = rest_.subspan(bytes_);
  }

 private:
  ByteSpan rest_;
  std::size_t bytes_;
  std::array<Piece, 3> pieces_;
};

class FieldReader {
 public:
  HWY_INLINE FieldReader(ByteView run, FieldLayout layout) : rest_(run), bytes_(layout.bytes()) {
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      const std::uint32_t start = layout.start(lane);
      const std::uint32_t mask = (1U << (layout.start(lane + 1) - start)) - 1;
      pieces_[0].set(lane, start / 32, start % 32, mask);
      pieces_[1].set(lane, start / 32 + 1, 32 - start % 32, mask);
    }
  }

  HWY_INLINE Vec read() {
    const hn::Repartition<std::uint8_t, Tag> bytes;
    __builtin_prefetch(rest_.data() + kWordsAhead * sizeof(std::uint32_t));
    Vec words;
    if (HWY_LIKELY(rest_.size() >= kRegisterBytes)) {
      words = hn::BitCast(Tag(), hn::LoadU(bytes, rest_.data()));
    } else {
      LaneTable last{};
      std::memcpy(last.data(), rest_.data(), bytes_);
      words = load(last.data());
      wipe(last.data(), sizeof last);
    }
    rest_ = rest_.subspan(bytes_);
    return hn::Or(pieces_[0].lowered(words), pieces_[1].raised(words));
  }

 private:
  ByteView rest_;
  std::size_t bytes_;
  std::array<Piece, 2> pieces_;
};

/// Says whether no lane has its top bit set.
HWY_INLINE bool none_borrowed(Vec excess) {
  return hn::GetLane(hn::SumOfLanes(Tag(), hn::ShiftRight<31>(excess))) == 0;
}

/// Counts the fields of a run that go through registers. The reference takes the rest.
HWY_INLINE std::size_t whole_groups(FieldLayout layout, std::size_t count) {
  return layout.suits() ? count - count % kFieldGroup : 0;
}

inline void pack(ByteSpan run, const std::uint32_t* residues, std::size_t count, unsigned bits) {
  const std::size_t whole = whole_groups({bits, bits}, count);
  if (whole != 0) {
    FieldWriter writer(run, {bits, bits});
    for (std::size_t i = 0; i < whole; i += kLanes) writer.write(load(residues + i));
  }
  if (whole != count)
    reference::kernels().pack(run.subspan(whole / 8 * bits), residues + whole, count - whole, bits);
}

inline bool unpack(std::uint32_t* residues, ByteView run, std::size_t count, std::uint32_t largest) {
  const auto bits = static_cast<unsigned>(std::bit_width(largest));
  const std::size_t whole = whole_groups({bits, bits}, count);
  if (whole == 0) return reference::kernels().unpack(residues, run, count, largest);
  FieldReader reader(run, {bits, bits});
  Vec excess = splat(0);
  for (std::size_t i = 0; i < whole; i += kLanes) {
    const Vec fields = reader.read();
    excess = hn::Or(excess, hn::Sub(splat(largest), fields));
    store(residues + i, fields);
  }
  bool valid = none_borrowed(excess);
  if (whole != count)
    valid &=
        reference::kernels().unpack(residues + whole, run.subspan(whole / 8 * bits), count - whole, largest);
  return valid;
}

HWY_INLINE FieldLayout halves_of(unsigned bits) {
  return {host::low_field_bits(bits), bits - host::low_field_bits(bits)};
}

/// Works as pack_rounded does, with one field in each lane.
HWY_INLINE void pack_rounded_words(ByteSpan run, const std::uint32_t* low, const std::uint32_t* high,
                                   const Packing& packing) {
  const Vec p = splat(packing.ring().primes()[0].p);
  const Wide dropped = splat_wide(packing.dropped_bits());
  const Wide half = splat_wide(packing.half_step());
  FieldWriter writer(run, {packing.field_bits(0), packing.field_bits(0)});
  for (std::size_t i = 0, count = packing.length(); i < count; i += kLanes) {
    const Vec lows = computed(load(low + i));
    const Vec highs = computed(load(high + i));
    const Wide even = hn::Add(hn::MulEven(highs, p), wide(hn::OddEven(splat(0), lows)));
    const Wide odd = hn::Add(hn::MulEven(odds(highs), p), hn::ShiftRight<32>(wide(lows)));
    writer.write(hn::OddEven(odds(narrow(hn::Shr(hn::Add(odd, half), dropped))),
                             narrow(hn::Shr(hn::Add(even, half), dropped))));
  }
}

inline void pack_rounded(ByteSpan run, const std::uint32_t* low, const std::uint32_t* high,
                         const Packing& packing) {
  const unsigned bits = packing.field_bits(0);
  const std::size_t count = packing.length();
  if (bits <= host::kWordFieldBits && whole_groups({bits, bits}, count) == count)
    return pack_rounded_words(run, low, high, packing);
  const FieldLayout layout = halves_of(bits);
  if (whole_groups(layout, count) != count) return reference::kernels().pack_rounded(run, low, high, packing);
  const hn::Rebind<std::uint32_t, WideTag> narrow_tag;
  const Wide p = splat_wide(packing.ring().primes()[0].p);
  const auto dropped = static_cast<int>(packing.dropped_bits());
  const Wide half = splat_wide(packing.half_step());
  const Wide low_mask = splat_wide((std::uint64_t{1} << layout.even_bits) - 1);
  FieldWriter writer(run, layout);
  for (std::size_t i = 0; i < count; i += kLanes / 2) {
    const Wide product =
        hn::MulEven(narrow(hn::PromoteTo(WideTag(), hn::LoadU(narrow_tag, high + i))), narrow(p));
    const Wide coefficient = hn::Add(product, hn::PromoteTo(WideTag(), hn::LoadU(narrow_tag, low + i)));
    const Wide field = hn::ShiftRightSame(hn::Add(coefficient, half), dropped);
    const Wide upper =
        hn::ShiftLeftSame(hn::AndNot(low_mask, field), static_cast<int>(32 - layout.even_bits));
    writer.write(narrow(hn::Or(hn::And(field, low_mask), upper)));
  }
}

inline bool unpack_halves(std::uint32_t* low, std::uint32_t* high, ByteView run, std::size_t count,
                          std::uint64_t largest) {
  const FieldLayout layout = halves_of(static_cast<unsigned>(std::bit_width(largest)));
  if (whole_groups(layout, count) != count)
    return reference::kernels().unpack_halves(low, high, run, count, largest);
  const Vec largest_low = splat(static_cast<std::uint32_t>(largest) & ((1U << layout.even_bits) - 1));
  const Vec largest_high = splat(static_cast<std::uint32_t>(largest >> layout.even_bits));
  FieldReader reader(run, layout);
  Vec excess = splat(0);
  for (std::size_t i = 0; i < count; i += kLanes) {
    const Vec first = reader.read();
    const Vec second = reader.read();
    const Vec lows = hn::ConcatEven(Tag(), second, first);
    const Vec highs = hn::ConcatOdd(Tag(), second, first);
    const Vec borrow = hn::ShiftRight<31>(hn::Sub(largest_low, lows));
    excess = hn::Or(excess, hn::Sub(hn::Sub(largest_high, highs), borrow));
    store(low + i, lows);
    store(high + i, highs);
  }
  return none_borrowed(excess);
}

}  // namespace latcrypt::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
