#include <array>
#include <atomic>

#include "backend/host/host_backend.hpp"

namespace latcrypt::host {
namespace {

/// Holds 64-bit integers as two planes of 32-bit words that the kernels can reduce.
class WideValues {
 public:
  /// A value is low + 2^low_bits high.
  WideValues(BufferPool& pool, std::size_t length, unsigned low_bits)
      : planes_(pool.take(2 * length * sizeof(std::uint32_t))), length_(length), low_bits_(low_bits) {}

  [[nodiscard]] std::uint32_t* low() const { return planes_.as<std::uint32_t>(); }
  [[nodiscard]] std::uint32_t* high() const { return low() + length_; }

  /// out += scale * values + offset
  void add_to(const Kernels& kernels, const Prime& prime, std::uint32_t* out, std::uint32_t scale,
              std::uint32_t offset) const {
    const std::array<ScaledTerm, 2> terms{
        ScaledTerm{low(), scale}, ScaledTerm{high(), prime.reduce(std::uint64_t{scale} << low_bits_)}};
    kernels.scaled_sum(prime, out, terms, offset, length_);
  }

 private:
  Buffer planes_;
  std::size_t length_;
  unsigned low_bits_;
};

// Many elements may have only a few fields each, so a run's shape is worked out once for them all.
void pack_residues(const Kernels& kernels, ByteSpan out, Batch elements, const Packing& packing) {
  const std::size_t stride = packing.bytes();
  for (std::size_t j = 0, start = 0; j < packing.runs(); start += packing.run_bytes(j++)) {
    const std::size_t size = packing.run_bytes(j);
    const unsigned bits = packing.field_bits(j);
    for (std::size_t i = 0; i < elements.count; ++i)
      kernels.pack(out.subspan(i * stride + start, size), elements.residues(i, j), packing.length(), bits);
  }
}

bool unpack_residues(const Kernels& kernels, Batch elements, ByteView in, const Packing& packing) {
  const std::size_t stride = packing.bytes();
  bool valid = true;
  for (std::size_t j = 0, start = 0; j < packing.runs(); start += packing.run_bytes(j++)) {
    const std::size_t size = packing.run_bytes(j);
    const auto largest = static_cast<std::uint32_t>(packing.largest(j));
    for (std::size_t i = 0; i < elements.count; ++i)
      valid &= kernels.unpack(elements.residues(i, j), in.subspan(i * stride + start, size), packing.length(),
                              largest);
  }
  return valid;
}

// A coefficient is r_0 + p_0 d, where d = (r_1 - r_0) / p_0 modulo p_1, or 0 if there is one prime.
void pack_rounded(const Kernels& kernels, BufferPool& pool, ByteSpan out, Batch element,
                  const Packing& packing) {
  const Ring& ring = packing.ring();
  const Buffer scratch = pool.take(packing.length() * sizeof(std::uint32_t));
  auto* high = scratch.as<std::uint32_t>();
  const std::uint32_t* low = element.residues(0, 0);
  if (ring.primes().size() == 2) {
    const Prime& prime = ring.primes()[1];
    const std::array<ScaledTerm, 2> terms{ScaledTerm{element.residues(0, 1), ring.garner(0, 1)},
                                          ScaledTerm{low, prime.p - ring.garner(0, 1)}};
    kernels.scaled_sum(prime, high, terms, 0, packing.length());
  }
  kernels.pack_rounded(out, low, high, packing);
}

bool unpack_rounded_words(const Kernels& kernels, BufferPool& pool, Batch element, ByteView in,
                          const Packing& packing) {
  const Buffer fields = pool.take(packing.length() * sizeof(std::uint32_t));
  auto* words = fields.as<std::uint32_t>();
  const bool valid =
      kernels.unpack(words, in, packing.length(), static_cast<std::uint32_t>(packing.largest(0)));
  for (std::size_t j = 0; const Prime& prime : packing.ring().primes()) {
    const ScaledTerm term{words, prime.reduce(std::uint64_t{1} << packing.dropped_bits())};
    kernels.scaled_sum(prime, element.residues(0, j++), {&term, 1}, 0, packing.length());
  }
  return valid;
}

bool unpack_rounded(const Kernels& kernels, BufferPool& pool, Batch element, ByteView in,
                    const Packing& packing) {
  if (packing.field_bits(0) <= kWordFieldBits)
    return unpack_rounded_words(kernels, pool, element, in, packing);
  const WideValues values(pool, packing.length(), low_field_bits(packing.field_bits(0)));
  const bool valid =
      kernels.unpack_halves(values.low(), values.high(), in, packing.length(), packing.largest(0));
  for (std::size_t j = 0; j < packing.ring().primes().size(); ++j) {
    const Prime& prime = packing.ring().primes()[j];
    values.add_to(kernels, prime, element.residues(0, j),
                  prime.reduce(std::uint64_t{1} << packing.dropped_bits()), 0);
  }
  return valid;
}

/// Elements of fewer bytes are not worth a task each.
constexpr std::size_t kShortElementBytes = 256;

}  // namespace

void HostBackend::add_integers(Batch out, std::span<const std::int64_t> values, const Residues& scale) {
  constexpr std::uint64_t kBias = std::uint64_t{1} << 63U;
  const std::size_t length = values.size() / out.count;
  if (length < kShortLength) {
    for (std::size_t j = 0; j < scale.size(); ++j) {
      const Prime& prime = out.ring->primes()[j];
      for (std::size_t i = 0; i < out.count; ++i) {
        for (std::size_t m = 0; m < length; ++m) {
          std::uint32_t& sum = out.residues(i, j)[m];
          sum = prime.add(sum, prime.multiply(prime.reduce_signed(values[i * length + m]), scale[j]));
        }
      }
    }
    return;
  }
  for_each(out.count, out, [&](std::size_t i) {
    const WideValues biased(pool_, length, 32);
    for (std::size_t m = 0; m < length; ++m) {
      const std::uint64_t value = static_cast<std::uint64_t>(values[i * length + m]) + kBias;
      biased.low()[m] = static_cast<std::uint32_t>(value);
      biased.high()[m] = static_cast<std::uint32_t>(value >> 32U);
    }
    for (std::size_t j = 0; j < scale.size(); ++j) {
      const Prime& prime = out.ring->primes()[j];
      const std::uint32_t unbias = prime.subtract(0, prime.multiply(prime.reduce(kBias), scale[j]));
      biased.add_to(kernels_, prime, out.residues(i, j), scale[j], unbias);
    }
  });
}

void HostBackend::round(std::span<std::uint64_t> out, Batch in, const Rounder& rounder) {
  const std::size_t length = out.size() / in.count;
  const std::size_t n = in.ring->n();
  for_each(in.count, in, [&](std::size_t i) {
    const std::uint32_t* residues = in.residues(i, 0);
    for (std::size_t m = 0; m < length; ++m) out[i * length + m] = rounder(residues + m, n);
  });
}

void HostBackend::pack(ByteSpan out, Batch in, const Packing& packing) {
  const std::size_t size = packing.bytes();
  if (!packing.is_rounded() && size < kShortElementBytes) return pack_residues(kernels_, out, in, packing);
  for_each(in.count, in, [&](std::size_t i) {
    if (!packing.is_rounded())
      return pack_residues(kernels_, out.subspan(i * size, size), in.slice(i, 1), packing);
    pack_rounded(kernels_, pool_, out.subspan(i * size, size), in.slice(i, 1), packing);
  });
}

bool HostBackend::unpack(Batch out, ByteView in, const Packing& packing) {
  const std::size_t size = packing.bytes();
  if (!packing.is_rounded() && size < kShortElementBytes) return unpack_residues(kernels_, out, in, packing);
  std::atomic<std::size_t> valid = 0;
  for_each(out.count, out, [&](std::size_t i) {
    const ByteView bytes = in.subspan(i * size, size);
    valid += !packing.is_rounded() ? unpack_residues(kernels_, out.slice(i, 1), bytes, packing)
                                   : unpack_rounded(kernels_, pool_, out.slice(i, 1), bytes, packing);
  });
  return valid == out.count;
}

void HostBackend::unpack_signed(Batch out, ByteView in, unsigned bits) {
  const std::size_t n = out.ring->n();
  const std::size_t size = n / 8 * bits;
  const std::uint64_t middle = std::uint64_t{1} << (bits - 1);
  for_each(out.count, out, [&](std::size_t i) {
    const ByteView run = in.subspan(i * size, size);
    const auto unbias = [middle](const Prime& prime) { return prime.subtract(0, prime.reduce(middle)); };
    if (bits <= kWordFieldBits) {
      const Buffer fields = pool_.take(n * sizeof(std::uint32_t));
      const auto largest = static_cast<std::uint32_t>(2 * middle - 1);
      auto* words = fields.as<std::uint32_t>();
      kernels_.unpack(words, run, n, largest);
      for (std::size_t j = 0; const Prime& prime : out.ring->primes())
        kernels_.add_words(prime, out.residues(i, j++), words, 0, largest, unbias(prime), n);
      return;
    }
    const WideValues fields(pool_, n, low_field_bits(bits));
    kernels_.unpack_halves(fields.low(), fields.high(), run, n, 2 * middle - 1);
    for (std::size_t j = 0; const Prime& prime : out.ring->primes())
      fields.add_to(kernels_, prime, out.residues(i, j++), 1, unbias(prime));
  });
}

}  // namespace latcrypt::host
