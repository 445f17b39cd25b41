#include "backend/reference/kernels.hpp"

#include <array>
#include <bit>
#include <cstring>

#include "backend/host/bit_fields.hpp"
#include "backend/samplers.hpp"

namespace latcrypt::reference {
namespace {

// This uses Cooley and Tukey's butterflies, with the twist by psi merged into the twiddles.
void forward(const Prime& prime, std::uint32_t* a) {
  for (std::size_t i = 0; i < prime.n; ++i) a[i] = fold(a[i], prime.p);
  for (std::size_t groups = 1, stride = prime.n / 2; stride != 0; groups *= 2, stride /= 2) {
    for (std::size_t group = 0; group < groups; ++group) {
      std::uint32_t* low = a + 2 * group * stride;
      for (std::size_t i = 0; i < stride; ++i) {
        const std::uint32_t product = prime.multiply(low[i + stride], prime.forward.values[groups + group]);
        low[i + stride] = prime.subtract(low[i], product);
        low[i] = prime.add(low[i], product);
      }
    }
  }
}

// This uses Gentleman and Sande's butterflies.
void inverse(const Prime& prime, std::uint32_t* a) {
  for (std::size_t groups = prime.n / 2, stride = 1; groups != 0; groups /= 2, stride *= 2) {
    for (std::size_t group = 0; group < groups; ++group) {
      std::uint32_t* low = a + 2 * group * stride;
      for (std::size_t i = 0; i < stride; ++i) {
        const std::uint32_t difference = prime.subtract(low[i], low[i + stride]);
        low[i] = prime.add(low[i], low[i + stride]);
        low[i + stride] = prime.multiply(difference, prime.inverse.values[groups + group]);
      }
    }
  }
  for (std::size_t i = 0; i < prime.n; ++i) a[i] = prime.multiply(a[i], prime.n_inverse);
}

void dot(const Prime& prime, std::uint32_t* out, const std::uint32_t* start,
         std::span<const host::Term> terms, bool /*loose*/) {
  for (std::size_t i = 0; i < prime.n; ++i) {
    std::uint64_t sum = start[i];
    for (const host::Term& term : terms) sum += std::uint64_t{term.left[i]} * term.right[i];
    out[i] = prime.reduce(sum);
  }
}

std::uint32_t inner_product(const Prime& prime, host::Term term) {
  std::uint32_t sum = 0;
  for (std::size_t i = 0; i < prime.n; ++i)
    sum = prime.reduce(sum + std::uint64_t{term.left[i]} * term.right[i]);
  return sum;
}

void scaled_sum(const Prime& prime, std::uint32_t* out, std::span<const host::ScaledTerm> terms,
                std::uint32_t offset, std::size_t length) {
  for (std::size_t i = 0; i < length; ++i) {
    std::uint64_t sum = out[i] + offset;
    for (const host::ScaledTerm& term : terms) sum += std::uint64_t{term.words[i]} * term.scalar;
    out[i] = prime.reduce(sum);
  }
}

void add_words(const Prime& prime, std::uint32_t* out, const std::uint32_t* words, std::uint32_t /*least*/,
               std::uint32_t /*largest*/, std::uint32_t offset, std::size_t length) {
  for (std::size_t i = 0; i < length; ++i) out[i] = prime.reduce(std::uint64_t{words[i]} + out[i] + offset);
}

void cut_digit(const Digit& digit, std::uint32_t* out, const std::uint32_t* in, std::uint32_t bias,
               bool negate, std::size_t n) {
  for (std::size_t i = 0; i < n; ++i) {
    out[i] = bias + static_cast<std::uint32_t>(digit.of(negate ? fold(digit.p - in[i], digit.p) : in[i]));
  }
}

void uniform(std::uint32_t* out, const std::uint64_t* random, std::uint32_t p, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) out[i] = samplers::uniform(random[i], p);
}

void store(std::uint32_t* out, samplers::Pair pair) {
  out[0] = host::kSampleBias + static_cast<std::uint32_t>(pair.first);
  out[1] = host::kSampleBias + static_cast<std::uint32_t>(pair.second);
}

void binomial(std::uint32_t* out, const std::uint64_t* random, std::size_t count) {
  for (std::size_t i = 0; i < count; i += 2) {
    std::array<std::uint32_t, 3> words{};
    std::memcpy(words.data(), reinterpret_cast<const std::uint8_t*>(random) + 6 * i, sizeof words);
    store(out + i, samplers::binomial(words[0], words[1], words[2]));
  }
}

void gaussian(std::uint32_t* out, const std::uint64_t* random, std::uint32_t scale, std::size_t count) {
  for (std::size_t i = 0; i < count; i += 2)
    store(out + i, samplers::gaussian(random[i], random[i + 1], scale));
}

bool candidates(const Ring& ring, std::uint32_t* out, const std::uint64_t* random, std::uint64_t least) {
  bool accepted = true;
  for (std::size_t i = 0, n = ring.n(); i < n; ++i) {
    const samplers::Candidate each = samplers::candidate(random[i], ring.primes()[0].p, ring.primes()[1].p);
    out[i] = each.first;
    out[n + i] = each.second;
    accepted &= each.rest >= least;
  }
  return accepted;
}

void pack(ByteSpan run, const std::uint32_t* residues, std::size_t count, unsigned bits) {
  host::write_fields(run, count, bits, [residues](std::size_t i) { return residues[i]; });
}

bool unpack(std::uint32_t* residues, ByteView run, std::size_t count, std::uint32_t largest) {
  return host::read_fields(
      run, count, static_cast<unsigned>(std::bit_width(largest)), largest,
      [residues](std::size_t i, std::uint64_t field) { residues[i] = static_cast<std::uint32_t>(field); });
}

void pack_rounded(ByteSpan run, const std::uint32_t* low, const std::uint32_t* high, const Packing& packing) {
  const std::uint64_t p = packing.ring().primes()[0].p;
  const unsigned dropped = packing.dropped_bits();
  const std::uint64_t half = packing.half_step();
  host::write_fields(run, packing.length(), packing.field_bits(0),
                     [=](std::size_t i) { return (low[i] + p * high[i] + half) >> dropped; });
}

bool unpack_halves(std::uint32_t* low, std::uint32_t* high, ByteView run, std::size_t count,
                   std::uint64_t largest) {
  const auto bits = static_cast<unsigned>(std::bit_width(largest));
  const unsigned low_bits = host::low_field_bits(bits);
  return host::read_fields(run, count, bits, largest, [=](std::size_t i, std::uint64_t field) {
    low[i] = static_cast<std::uint32_t>(field) & ((1U << low_bits) - 1);
    high[i] = static_cast<std::uint32_t>(field >> low_bits);
  });
}

}  // namespace

const host::Kernels& kernels() {
  static constexpr host::Kernels kTable{
      "scalar", forward,  forward,  inverse,    dot,  inner_product, scaled_sum,   add_words,    cut_digit,
      uniform,  binomial, gaussian, candidates, pack, unpack,        pack_rounded, unpack_halves};
  return kTable;
}

}  // namespace latcrypt::reference
