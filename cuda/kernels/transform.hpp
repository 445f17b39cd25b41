#pragma once

#include <type_traits>

#include "cuda/kernels/arithmetic.hpp"
#include "cuda/kernels/launch.hpp"
#include "cuda/tables.hpp"

// One block transforms one polynomial. Each thread keeps 2^v values in registers, which is enough for a pass
// of v levels of butterflies; between passes the threads trade values through shared memory.
namespace latcrypt::cuda {

/// At n = 2048, eight values need no more passes than 16 do, and give the card twice the threads. The largest
/// ring takes 32: a block of 1,024 threads would run out of registers.
template <unsigned kLogN>
inline constexpr unsigned kLogValues = kLogN == 11 ? 3 : (kLogN < 14 ? 4 : 5);
template <unsigned kLogN>
inline constexpr unsigned kValues = 1U << kLogValues<kLogN>;
template <unsigned kLogN>
using Values = Word[kValues<kLogN>];

/// A kernel that transforms has blocks of this shape.
template <unsigned kLogN>
struct Transforming {
  static constexpr unsigned kThreads = 1U << (kLogN - kLogValues<kLogN>);
  static constexpr std::size_t kSharedBytes = sizeof(Word) << kLogN;
};

/// Calls body(log n) with a compile-time constant. A ring too small for a warp is padded with zeros.
template <unsigned kLogN = kLeastLogDegree, class Body>
void with_log_degree(const DeviceRing& ring, const Body& body) {
  if (ring.log_n <= kLogN) return body(std::integral_constant<unsigned, kLogN>());
  if constexpr (1U << kLogN < kMaxDegree) with_log_degree<kLogN + 1>(ring, body);
}

/// Says whether a position is part of the polynomial, and not of the padding.
template <unsigned kLogN>
__device__ __forceinline__ bool within(const DeviceRing& ring, unsigned position) {
  return kLogN > kLeastLogDegree || position >> ring.log_n == 0;
}

/// During a pass, a thread's value r is position first() + offset(r).
///
/// The pass does the levels from kLow up to kHigh, where level b pairs the positions that differ in bit b.
/// Passes go down from the top bit. The last does levels 1 and 0 on Quads, so that both ends of a transform
/// meet global memory in whole lines.
template <unsigned kLogN, unsigned kHigh>
struct Pass {
  static constexpr bool kLast = kHigh == 2;
  static constexpr unsigned kLow = kLast ? 0 : kHigh < kLogValues<kLogN> + 2 ? 2 : kHigh - kLogValues<kLogN>;
  /// This says whether each warp holds one stretch of adjacent positions.
  static constexpr bool kWithinWarp = 1U << kLow <= kWarp;

  static __device__ __forceinline__ unsigned first() {
    unsigned thread = threadIdx.x;
    // Hides that this never changes, or the compiler would hold every pass's addresses in registers across
    // loops.
    asm volatile("" : "+r"(thread));
    if (kLast) return thread / kWarp * kWarp * kValues<kLogN> + thread % kWarp * 4;
    return (thread >> kLow << (kLow + kLogValues<kLogN>)) + thread % (1U << kLow);
  }
  static __device__ __forceinline__ constexpr unsigned offset(unsigned r) {
    return kLast ? r / 4 * 4 * kWarp + r % 4 : r << kLow;
  }

  static __device__ __forceinline__ void load(Values<kLogN>& x, const DeviceRing& ring,
                                              const Word* polynomial) {
    const unsigned at = first();
    read(
        x, [&](unsigned offset) { return polynomial + at + offset; },
        [&](unsigned offset) { return within<kLogN>(ring, at + offset); });
  }
  static __device__ __forceinline__ void store(const DeviceRing& ring, Word* polynomial,
                                               const Values<kLogN>& x) {
    const unsigned at = first();
    write(
        x, [&](unsigned offset) { return polynomial + at + offset; },
        [&](unsigned offset) { return within<kLogN>(ring, at + offset); });
  }

  /// Trades this pass's values for those of the pass `Next`. A thread overwrites only the places that it read
  /// last, so no barrier is needed before that.
  template <class Next>
  static __device__ __forceinline__ void trade(Values<kLogN>& x) {
    const auto all = [](unsigned /*offset*/) { return true; };
    write(
        x, [at = first()](unsigned offset) { return shared(at, offset); }, all);
    if (kWithinWarp && Next::kWithinWarp) {
      __syncwarp();
    } else {
      __syncthreads();
    }
    Next::read(
        x, [at = Next::first()](unsigned offset) { return shared(at, offset); }, all);
  }

  /// Calls butterfly(low, high, twiddle) for the thread's pairs at one level.
  template <class Butterfly>
  static __device__ __forceinline__ void level(Values<kLogN>& x, unsigned bit, const Multiplier* twiddles,
                                               const Butterfly& butterfly) {
    const unsigned stride = 1U << (bit - kLow);
    const Multiplier* mine = twiddles + (((1U << kLogN) + first()) >> (bit + 1));
#pragma unroll
    for (unsigned r = 0; r < kValues<kLogN>; ++r) {
      if ((r & stride) == 0) butterfly(x[r], x[r | stride], mine[offset(r) >> (bit + 1)]);
    }
  }

  template <class Place, class Exists>
  static __device__ __forceinline__ void read(Values<kLogN>& x, const Place& place, const Exists& exists) {
#pragma unroll
    for (unsigned r = 0; r < kValues<kLogN>; r += 4) {
      const Quad quad = kLast && exists(offset(r)) ? quad_at(place(offset(r))) : Quad{};
#pragma unroll
      for (unsigned i = 0; i < 4; ++i)
        x[r + i] = !kLast && exists(offset(r + i)) ? *place(offset(r + i)) : quad.at[i];
    }
  }

 private:
  template <class Place, class Exists>
  static __device__ __forceinline__ void write(const Values<kLogN>& x, const Place& place,
                                               const Exists& exists) {
#pragma unroll
    for (unsigned r = 0; r < kValues<kLogN>; ++r) {
      if (!exists(offset(r))) continue;
      if (!kLast) *place(offset(r)) = x[r];
      if (kLast && r % 4 == 0) quad_at(place(offset(r))) = {{x[r], x[r + 1], x[r + 2], x[r + 3]}};
    }
  }

  /// Returns the place of position first + offset. Mixing three higher bits into bits 2 to 4 spreads every
  /// pass over all the banks; padding would do so too, but the largest ring fills the 64 KiB of the oldest
  /// cards.
  static __device__ __forceinline__ Word* shared(unsigned first, unsigned offset) {
    constexpr unsigned kMixed = 0x1c;
    const auto mix = [](unsigned position) { return position ^ (position >> kLogValues<kLogN> & kMixed); };
    const unsigned mixed = mix(first) ^ (mix(offset) & kMixed);
    return reinterpret_cast<Word*>(shared_memory) + mixed + (offset & ~kMixed);
  }
};

/// Threads hold the coefficients, and the transform form, in these layouts.
template <unsigned kLogN>
using Coefficients = Pass<kLogN, kLogN>;
template <unsigned kLogN>
using Slots = Pass<kLogN, 2>;

/// Transforms Coefficients below 4p to Slots that are residues, by Harvey's lazy butterflies. The block must
/// not be reading shared memory still.
template <unsigned kLogN, unsigned kHigh = kLogN>
__device__ __forceinline__ void to_slots(Values<kLogN>& x, const Field& field) {
  using This = Pass<kLogN, kHigh>;
#pragma unroll
  for (unsigned done = 0; done < kHigh - This::kLow; ++done) {
    This::level(x, kHigh - 1 - done, field.forward, [&](Word& low, Word& high, Multiplier twiddle) {
      const Word kept = lower(low, 2 * field.p);
      const Word product = field.scale(high, twiddle);
      low = kept + product;
      high = kept - product + 2 * field.p;
    });
  }
  if constexpr (This::kLast) {
#pragma unroll
    for (Word& value : x) value = field.residue(value);
  } else {
    This::template trade<Pass<kLogN, This::kLow>>(x);
    to_slots<kLogN, This::kLow>(x, field);
  }
}

/// Transforms Slots below 2p to Coefficients that are residues. The block must not be reading shared memory
/// still.
template <unsigned kLogN, unsigned kHigh = kLogN>
__device__ __forceinline__ void to_coefficients(Values<kLogN>& x, const Field& field) {
  using This = Pass<kLogN, kHigh>;
  if constexpr (!This::kLast) {
    to_coefficients<kLogN, This::kLow>(x, field);
    Pass<kLogN, This::kLow>::template trade<This>(x);
  }
#pragma unroll
  for (unsigned bit = This::kLow; bit < kHigh; ++bit) {
    This::level(x, bit, field.inverse, [&](Word& low, Word& high, Multiplier twiddle) {
      const Word difference = low - high + 2 * field.p;
      low = lower(low + high, 2 * field.p);
      high = field.scale(difference, twiddle);
    });
  }
  if constexpr (kHigh == kLogN) {
#pragma unroll
    for (Word& value : x) value = lower(field.scale(value, field.n_inverse), field.p);
  }
}

}  // namespace latcrypt::cuda
