#pragma once

#include <cstdint>

#include "ring/modular.hpp"

// These functions turn key-stream words into samples. They are part of the file format
// (formats/spec/lattice.md): no bit may ever change. Everything is integer arithmetic, with no branch, table
// or division. "Qn" is a fixed-point number of n fractional bits.
namespace latcrypt::samplers {

using Word = std::uint64_t;

/// One 64-bit word makes one residue, with a bias below 2^-34.
LATCRYPT_PORTABLE std::uint32_t uniform(Word word, std::uint32_t p) {
  return static_cast<std::uint32_t>(((word >> 32U) * p + (((word & 0xffffffffU) * p) >> 32U)) >> 32U);
}

/// A Candidate holds two residues from one word, which count only if `rest` is at least 2^64 mod (p_0 p_1).
struct Candidate {
  std::uint32_t first;
  std::uint32_t second;
  Word rest;
};

/// The word is a fraction, whose first digit in base p_0 and next in base p_1 are the residues. Rejection
/// leaves each pair equally many words (Lemire, "Fast Random Integer Generation in an Interval").
LATCRYPT_PORTABLE Candidate candidate(Word word, std::uint32_t p0, std::uint32_t p1) {
  return {uniform(word, p0), uniform(word * p0, p1), word * p0 * p1};
}

LATCRYPT_PORTABLE std::uint32_t ones(Word x) {
#ifdef __CUDA_ARCH__
  return static_cast<std::uint32_t>(__popcll(x));
#else
  // Without POPCNT the compiler's builtin may index a table.
  x -= (x >> 1U) & 0x5555555555555555U;
  x = (x & 0x3333333333333333U) + ((x >> 2U) & 0x3333333333333333U);
  return static_cast<std::uint32_t>((((x + (x >> 4U)) & 0x0f0f0f0f0f0f0f0fU) * 0x0101010101010101U) >> 56U);
#endif
}

LATCRYPT_PORTABLE std::uint32_t leading_zeros(Word x) {
#ifdef __CUDA_ARCH__
  return static_cast<std::uint32_t>(__clzll(static_cast<long long>(x)));
#else
  for (unsigned step = 1; step < 64; step *= 2) x |= x >> step;
  return 64 - ones(x);
#endif
}

struct Pair {
  std::int32_t first;
  std::int32_t second;
};

inline constexpr int kBinomialBits = 42;
inline constexpr std::uint32_t kBinomialExtra = (1U << (kBinomialBits - 32)) - 1;

/// Three 32-bit words make two binomial samples.
LATCRYPT_PORTABLE Pair binomial(std::uint32_t a, std::uint32_t b, std::uint32_t shared) {
  return {
      static_cast<std::int32_t>(ones(Word{shared & kBinomialExtra} << 32U | a)) - kBinomialBits / 2,
      static_cast<std::int32_t>(ones(Word{(shared >> 16U) & kBinomialExtra} << 32U | b)) - kBinomialBits / 2};
}

/// Returns a b / 2^64, less at most 3, from the three partial products that SIMD lanes of 32 x 32 bits can
/// afford.
LATCRYPT_PORTABLE Word high(Word a, Word b) {
  return (a >> 32U) * (b >> 32U) + (((a >> 32U) * (b & 0xffffffffU)) >> 32U) +
         (((a & 0xffffffffU) * (b >> 32U)) >> 32U);
}

// The constants are functions because device code cannot read a host array. Polynomials are Chebyshev fits,
// low degree first.
inline constexpr int kDegree = 6;
inline constexpr unsigned kLogSteps = 5;
inline constexpr Word kRootBias = 12;

/// Returns ln(1 + 2^-j) in Q52.
LATCRYPT_PORTABLE constexpr Word log_step(unsigned j) {
  constexpr Word kValues[] = {0xb17217f7d1cf8, 0x67cc8fb2fe613, 0x391fef8f35344,
                              0x1e27076e2af2e, 0xf85186008b15,  0x7e0a6c39e0cc};
  return kValues[j];
}
/// These Q52 terms fit -ln(1 - x/32) / x.
LATCRYPT_PORTABLE constexpr Word log_term(int i) {
  constexpr Word kValues[] = {0x800000000000, 0x1fffffffffa, 0xaaaaaab07, 0x3ffffdc7,
                              0x199a01f,      0xaa0e4,       0x5056};
  return kValues[i];
}
/// These Q52 terms fit cos(x pi/4), in powers of -x^2.
LATCRYPT_PORTABLE constexpr Word cosine_term(int i) {
  constexpr Word kValues[] = {0x10000000000000, 0x4ef4f326f9163, 0x40f07c206c1e, 0x155d3c7dbfd,
                              0x3c3e9f6c0,      0x69b2707,       0x7cf6f};
  return kValues[i];
}
/// These Q52 terms fit sin(x pi/4) / x, in powers of -x^2.
LATCRYPT_PORTABLE constexpr Word sine_term(int i) {
  constexpr Word kValues[] = {0xc90fdaa22168c, 0x14abbce625be4, 0xa335e33bac4, 0x265a599c5d,
                              0x541e0bf7,      0x78c01c,        0x78fd};
  return kValues[i];
}
/// These Q29 terms fit x^(-1/2) on [1/4, 1) within 0.8%, in powers of -x.
LATCRYPT_PORTABLE constexpr Word root_term(int i) {
  constexpr Word kValues[] = {0x639891ca, 0xbd2620f8, 0xc75bb068, 0x4e07ce8e};
  return kValues[i];
}

/// Returns -ln u in Q52 for a uniform u, which takes its exponent from the word's trailing zeros and the rest
/// as its mantissa.
LATCRYPT_PORTABLE Word exponential(Word word) {
  Word sum = ones(~word & (word - 1)) * log_step(0);
  Word mantissa = (Word{1} << 62U) + (word >> 2U);  // Q63, in [1/2, 1)
  for (unsigned j = 1; j <= kLogSteps; ++j) {
    const Word grown = mantissa + (mantissa >> j);
    const Word fits = (grown >> 63U) - 1;
    mantissa += (mantissa >> j) & fits;
    sum += log_step(j) & fits;
  }
  const Word x = ~mantissa << 6U;  // Q64: 32 (1 - mantissa), below 32/33
  Word series = log_term(kDegree);
  for (int i = kDegree - 1; i >= 0; --i) series = log_term(i) + high(series, x);
  return sum + high(series, x);
}

/// Returns in Q63 the square root of a Q64 number in [1/4, 1).
LATCRYPT_PORTABLE Word square_root(Word x) {
  const auto times = [](Word a, Word b) { return (a & 0xffffffffU) * (b & 0xffffffffU); };
  const Word top = x >> 32U;
  Word inverse = root_term(3);  // Q29
  for (int i = 2; i >= 0; --i) inverse = root_term(i) - (times(top, inverse) >> 32U);
  for (int newton = 0; newton < 2; ++newton) {
    inverse = times(inverse, (Word{3} << 29U) - (times(times(top, inverse) >> 32U, inverse) >> 29U)) >> 30U;
  }
  // The estimate is in Q31. The bias keeps it below the root, so the remainder is in [0, 2^40).
  const Word estimate = (times(top, inverse) >> 30U) - kRootBias;
  const Word remainder = (x >> 2U) - times(estimate, estimate);
  return (estimate << 32U) + (times(remainder >> 8U, inverse) >> 21U);
}

/// Two 64-bit words make two rounded Gaussians of width scale / (2^11 sqrt(2)), by Box and Muller's transform
/// (Huelsing, Lange and Smeets, "Rounded Gaussians"). They are below 2^24 in magnitude.
LATCRYPT_PORTABLE Pair gaussian(Word radius_word, Word angle_word, std::uint32_t scale) {
  const Word energy = exponential(radius_word) | 1U;
  const std::uint32_t halvings = leading_zeros(energy) >> 1U;
  const Word radius = high(square_root(energy << (2 * halvings)), Word{scale} << 32U) >> halvings;  // Q36

  // 61 bits place the angle in the first octant; the top three reflect it into any of the eight.
  const Word x = angle_word << 3U;
  const Word square = high(x, x);
  Word cosine = cosine_term(kDegree);
  Word sine = sine_term(kDegree);
  for (int i = kDegree - 1; i >= 0; --i) {
    cosine = cosine_term(i) - high(cosine, square);
    sine = sine_term(i) - high(sine, square);
  }
  const auto rounded = [radius](Word factor) {
    return static_cast<std::uint32_t>((high(radius, factor << 11U) + (Word{1} << 34U)) >> 35U);
  };
  const auto flag = [angle_word](unsigned bit) {
    return 0U - static_cast<std::uint32_t>((angle_word >> bit) & 1U);
  };
  const std::uint32_t along = rounded(cosine);
  const std::uint32_t across = rounded(high(sine, x));
  const std::uint32_t swap = (along ^ across) & flag(63);
  return {static_cast<std::int32_t>((along ^ swap ^ flag(62)) - flag(62)),
          static_cast<std::int32_t>((across ^ swap ^ flag(61)) - flag(61))};
}

}  // namespace latcrypt::samplers

namespace latcrypt {

/// Returns 2^64 mod q, the least rest of a Candidate that is accepted. It divides, so no kernel calls it.
inline std::uint64_t least_rest(std::uint64_t q) { return (0 - q) % q; }

}  // namespace latcrypt
