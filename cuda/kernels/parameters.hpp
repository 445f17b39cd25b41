#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

#include "ring/gadget.hpp"
#include "ring/ring.hpp"

// Kernels see rings and gadgets as plain data that travels in a launch's parameters.
namespace latcrypt::cuda {

using Word = std::uint32_t;

/// A Multiplier is a residue that many words will be multiplied by, with Shoup's companion.
struct alignas(8) Multiplier {
  Word value;
  Word companion;

  static Multiplier of(Word residue, const Modulus& prime) { return {residue, prime.companion(residue)}; }
};

/// A Field reduces lazily modulo one prime, since 4p fits a word. The functions are in arithmetic.hpp.
struct Field : Modulus {
  const Multiplier* forward;  ///< These are Prime's twiddles, in the card's memory.
  const Multiplier* inverse;
  Multiplier n_inverse;
  Word shift;    ///< This is the prime's bit length less 2.
  Word barrett;  ///< floor(2^(32 + shift) / p)

  /// Returns the residue of x < 4p.
  [[nodiscard]] __device__ __forceinline__ Word residue(Word x) const;
  /// Returns any word times w, in [0, 2p).
  [[nodiscard]] __device__ __forceinline__ Word scale(Word x, Multiplier w) const;
  /// Returns a b + c in [0, 3p), for residues a and b and c < 4p.
  [[nodiscard]] __device__ __forceinline__ Word multiply_add(Word a, Word b, Word c) const;
};

struct DeviceRing {
  unsigned log_n;
  unsigned primes;
  Field fields[kMaxPrimes];

  /// Works as Batch::residues does.
  template <class T>
  [[nodiscard]] __device__ __forceinline__ T* residues(T* batch, std::size_t element, unsigned prime) const {
    return batch + ((element * primes + prime) << log_n);
  }
};

struct DeviceGadget {
  const Digit* digits;  ///< They lie in the card's memory.
  unsigned k;
  unsigned starts[kMaxPrimes + 1];  ///< It holds each prime's first digit, and then k.
};

}  // namespace latcrypt::cuda
