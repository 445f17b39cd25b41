#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "latcrypt/bytes.hpp"
#include "ring/gadget.hpp"
#include "ring/packing.hpp"
#include "ring/prime.hpp"

namespace latcrypt::host {

/// Eight products of 30-bit residues leave a 64-bit sum room for its reduction.
inline constexpr std::size_t kMaxTerms = 8;
/// The samplers make whole groups of this many values.
inline constexpr std::size_t kSampleGroup = 64;
/// This is added to each sample, so that it is a positive word.
inline constexpr std::uint32_t kSampleBias = 1U << 24U;

struct Term {
  const std::uint32_t* left;
  const std::uint32_t* right;
};

struct ScaledTerm {
  const std::uint32_t* words;
  std::uint32_t scalar;  ///< A residue.
};

/// A field of up to so many bits takes one lane, and leaves the top bit for its range check.
inline constexpr unsigned kWordFieldBits = 31;

/// A wider field is unpacked in halves. The lower half has this many bits.
inline unsigned low_field_bits(unsigned field_bits) { return (field_bits + 1) / 2; }

/// Kernels are the loops over one polynomial modulo one prime p, and are all that differs between the
/// reference and the cpu back end. Unless a line says otherwise, they take and leave n residues in [0, p). No
/// pointer needs alignment.
struct Kernels {
  const char* instruction_set;

  /// Takes values in [0, 2p).
  void (*forward)(const Prime& prime, std::uint32_t* a);
  /// Works as `forward` does, but may leave words that are only congruent to the slots. Times p, they are
  /// below 2^60.
  void (*forward_loosely)(const Prime& prime, std::uint32_t* a);
  void (*inverse)(const Prime& prime, std::uint32_t* a);

  /// out = start + the sum of left * right, for 1 to kMaxTerms terms. `out` may be any of the inputs.
  /// If `loose`, the left factors may come from forward_loosely.
  void (*dot)(const Prime& prime, std::uint32_t* out, const std::uint32_t* start, std::span<const Term> terms,
              bool loose);
  /// Returns the sum of left * right over all n positions.
  std::uint32_t (*inner_product)(const Prime& prime, Term term);
  /// out += offset + the sum of scalar * words, at `length` positions: for at most kMaxTerms terms whose
  /// words are below 2^30, or two terms of any words.
  void (*scaled_sum)(const Prime& prime, std::uint32_t* out, std::span<const ScaledTerm> terms,
                     std::uint32_t offset, std::size_t length);
  /// Adds words + offset to `length` residues. The words lie from `least` to `largest`: a range below p needs
  /// no product.
  void (*add_words)(const Prime& prime, std::uint32_t* out, const std::uint32_t* words, std::uint32_t least,
                    std::uint32_t largest, std::uint32_t offset, std::size_t length);
  /// out = bias + the digit of each residue, or of its negative.
  void (*cut_digit)(const Digit& digit, std::uint32_t* out, const std::uint32_t* in, std::uint32_t bias,
                    bool negate, std::size_t n);

  /// `count` is a multiple of kSampleGroup. Each value uses 8 bytes of `random`, or 6 for a binomial.
  void (*uniform)(std::uint32_t* out, const std::uint64_t* random, std::uint32_t p, std::size_t count);
  void (*binomial)(std::uint32_t* out, const std::uint64_t* random, std::size_t count);
  void (*gaussian)(std::uint32_t* out, const std::uint64_t* random, std::uint32_t scale, std::size_t count);
  /// Makes one element of a ring of two primes from n words, each a samplers::candidate. Returns whether all
  /// are accepted.
  bool (*candidates)(const Ring& ring, std::uint32_t* out, const std::uint64_t* random,
                     std::uint64_t least_rest);

  /// These write and read one run of a Packing. Unpacking returns whether no field is too large and the
  /// padding is zero.
  void (*pack)(ByteSpan run, const std::uint32_t* residues, std::size_t count, unsigned bits);
  bool (*unpack)(std::uint32_t* residues, ByteView run, std::size_t count, std::uint32_t largest);
  /// Packs the run of a rounded element, whose coefficients are low + p_0 high.
  void (*pack_rounded)(ByteSpan run, const std::uint32_t* low, const std::uint32_t* high,
                       const Packing& packing);
  /// Works as `unpack` does, for fields of up to 60 bits, which it cuts at low_field_bits.
  bool (*unpack_halves)(std::uint32_t* low, std::uint32_t* high, ByteView run, std::size_t count,
                        std::uint64_t largest);
};

}  // namespace latcrypt::host
