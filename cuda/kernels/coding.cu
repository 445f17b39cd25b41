#include <algorithm>
#include <utility>

#include "cuda/cuda_backend.hpp"
#include "cuda/kernels/launch.hpp"

namespace latcrypt::cuda {
namespace {

struct AddIntegers : Pointwise {
  DeviceRing ring;
  unsigned length;
  Multiplier scale[kMaxPrimes]{};
  Word* out = nullptr;
  const std::int64_t* values = nullptr;

  __device__ void operator()() const {
    if (thread() >= length) return;
    const std::int64_t value = values[std::size_t{blockIdx.x} * length + thread()];
    for (unsigned prime = 0; prime < ring.primes; ++prime) {
      const Field& field = ring.fields[prime];
      Word& result = ring.residues(out, blockIdx.x, prime)[thread()];
      result = field.residue(result + field.scale(field.reduce_signed(value), scale[prime]));
    }
  }
};

struct Round : Pointwise {
  /// Each thread keeps its mixed-radix digits in shared memory. An odd stride keeps a warp's threads in
  /// different banks.
  static constexpr std::size_t kStride = kMaxPrimes + 1;
  static constexpr std::size_t kSharedBytes = sizeof(Word) * kStride * kThreads;

  Rounder rounder;
  std::uint64_t* out;
  const Word* in;
  std::size_t n;
  std::size_t length;

  __device__ void operator()() const {
    if (thread() >= length) return;
    Word* digits = reinterpret_cast<Word*>(shared_memory) + threadIdx.x * kStride;
    out[blockIdx.x * length + thread()] = rounder(in + blockIdx.x * rounder.count * n + thread(), n, digits);
  }
};

/// Kernels see a Packing as a Layout. A block's y is its run.
struct Layout : Pointwise {
  struct Run {
    std::uint64_t largest;
    unsigned bits;
    unsigned start;  ///< It counts words, as the sizes do.
    unsigned size;
  };

  DeviceRing ring;
  unsigned length;
  unsigned dropped_bits;
  bool is_rounded;
  unsigned element_size = 0;
  unsigned longest_run = 0;
  Run runs[kMaxPrimes]{};

  Layout(const DeviceRing& device_ring, const Packing& packing)
      : ring(device_ring),
        length(static_cast<unsigned>(packing.length())),
        dropped_bits(packing.dropped_bits()),
        is_rounded(packing.is_rounded()) {
    for (std::size_t j = 0; j < packing.runs(); ++j) {
      const auto size = static_cast<unsigned>(packing.run_bytes(j) / sizeof(Word));
      runs[j] = {packing.largest(j), packing.field_bits(j), element_size, size};
      element_size += size;
      longest_run = std::max(longest_run, size);
    }
  }

  [[nodiscard]] __device__ std::size_t run_start() const {
    return std::size_t{blockIdx.x} * element_size + runs[blockIdx.y].start;
  }
};

/// A thread makes one word, from the fields that overlap it.
struct Pack : Layout {
  Multiplier garner;
  Word* out;
  const Word* in;

  __device__ void operator()() const {
    const Run& run = runs[blockIdx.y];
    if (thread() >= run.size) return;
    const unsigned start = 32 * thread();
    Word word = 0;
    for (unsigned i = start / run.bits; i < length && i * run.bits < start + 32; ++i) {
      const unsigned at = i * run.bits;
      const std::uint64_t value = field(i);
      word |= static_cast<Word>(at < start ? value >> (start - at) : value << (at - start));
    }
    out[run_start() + thread()] = word;
  }

  // A coefficient is r_0 + p_0 d, where d = (r_1 - r_0) / p_0 modulo p_1, or 0 if there is one prime.
  [[nodiscard]] __device__ std::uint64_t field(unsigned i) const {
    const Word low = ring.residues(in, blockIdx.x, blockIdx.y)[i];
    if (!is_rounded) return low;
    Word high = 0;
    if (ring.primes == 2) {
      const Field& second = ring.fields[1];
      const Word scaled = second.scale(ring.residues(in, blockIdx.x, 1)[i], garner);
      high = second.residue(scaled + 2 * second.p - second.scale(low, garner));
    }
    return (low + std::uint64_t{ring.fields[0].p} * high + (std::uint64_t{1} << dropped_bits >> 1U)) >>
           dropped_bits;
  }
};

/// Returns the field of so many bits that starts at bit `start`.
__device__ __forceinline__ std::uint64_t field_at(const Word* words, unsigned start, unsigned bits) {
  std::uint64_t field = words[start / 32] >> start % 32;
  for (unsigned at = start / 32 * 32 + 32; at < start + bits; at += 32)
    field |= std::uint64_t{words[at / 32]} << (at - start);
  return field & ((std::uint64_t{1} << bits) - 1);
}

/// A thread reads one field.
struct UnpackSigned : Pointwise {
  DeviceRing ring;
  unsigned bits;
  Word* out;
  const Word* in;

  __device__ void operator()() const {
    if (thread() >> ring.log_n != 0) return;
    const Word* words = in + (std::size_t{blockIdx.x} * bits << (ring.log_n - 5));
    const auto value =
        static_cast<std::int64_t>(field_at(words, thread() * bits, bits) - (std::uint64_t{1} << (bits - 1)));
    for (unsigned prime = 0; prime < ring.primes; ++prime)
      ring.residues(out, blockIdx.x, prime)[thread()] = ring.fields[prime].reduce_signed(value);
  }
};

/// A thread reads one field.
struct Unpack : Layout {
  Word* out;
  const Word* in;
  Word* invalid;

  __device__ void operator()() const {
    if (thread() >= length) return;
    const Run& run = runs[blockIdx.y];
    const Word* words = in + run_start();
    const unsigned start = thread() * run.bits;
    const unsigned end = start + run.bits;
    const std::uint64_t field = field_at(words, start, run.bits);

    const Word padding = thread() + 1 == length && end % 32 != 0 ? words[end / 32] >> end % 32 : 0;
    // The caller learns whether the bytes are valid, and all valid bytes take the same path.
    if (field > run.largest || padding != 0) *invalid = 1;

    if (!is_rounded) {
      ring.residues(out, blockIdx.x, blockIdx.y)[thread()] = static_cast<Word>(field);
      return;
    }
    for (unsigned prime = 0; prime < ring.primes; ++prime) {
      ring.residues(out, blockIdx.x, prime)[thread()] = ring.fields[prime].reduce(field << dropped_bits);
    }
  }
};

}  // namespace

void CudaBackend::add_integers(Batch out, std::span<const std::int64_t> values, const Residues& scale) {
  if (values.empty()) return;
  const auto lock = lock_device();
  const std::size_t length = values.size() / out.count;
  AddIntegers kernel{{}, tables_.of(*out.ring), static_cast<unsigned>(length)};
  for (std::size_t j = 0; j < scale.size(); ++j)
    kernel.scale[j] = Multiplier::of(scale[j], kernel.ring.fields[j]);
  transfers_.for_each_slice(out.count, length * sizeof values[0], [&](std::size_t first, std::size_t count) {
    kernel.out = out.slice(first, count).words;
    kernel.values = transfers_.stage(values.subspan(first * length, count * length));
    launch(device_, Pointwise::grid(count, 1, length), kernel);
  });
}

void CudaBackend::round(std::span<std::uint64_t> out, Batch in, const Rounder& rounder) {
  if (out.empty()) return;
  const auto lock = lock_device();
  const std::size_t length = out.size() / in.count;
  transfers_.for_each_slice(in.count, length * sizeof out[0], [&](std::size_t first, std::size_t count) {
    auto* rounded = transfers_.window<std::uint64_t>(count * length);
    launch(device_, Pointwise::grid(count, 1, length),
           Round{{}, rounder, rounded, in.slice(first, count).words, in.ring->n(), length});
    transfers_.receive(out.subspan(first * length, count * length), rounded);
  });
}

void CudaBackend::pack(ByteSpan out, Batch in, const Packing& packing) {
  const auto lock = lock_device();
  const Layout layout(tables_.of(*in.ring), packing);
  const Multiplier garner =
      layout.ring.primes == 2 ? Multiplier::of(in.ring->garner(0, 1), layout.ring.fields[1]) : Multiplier{};
  transfers_.for_each_slice(in.count, packing.bytes(), [&](std::size_t first, std::size_t count) {
    Word* words = transfers_.window<Word>(count * layout.element_size);
    launch(device_, Pointwise::grid(count, packing.runs(), layout.longest_run),
           Pack{layout, garner, words, in.slice(first, count).words});
    transfers_.receive(out.subspan(packing.bytes(first), packing.bytes(count)),
                       reinterpret_cast<const std::uint8_t*>(words));
  });
}

bool CudaBackend::unpack(Batch out, ByteView in, const Packing& packing) {
  const auto lock = lock_device();
  const Layout layout(tables_.of(*out.ring), packing);
  Word* invalid = verdict_.as<Word>();
  transfers_.for_each_slice(out.count, packing.bytes(), [&](std::size_t first, std::size_t count) {
    const std::uint8_t* bytes = transfers_.stage(in.subspan(packing.bytes(first), packing.bytes(count)));
    launch(device_, Pointwise::grid(count, packing.runs(), layout.length),
           Unpack{layout, out.slice(first, count).words, reinterpret_cast<const Word*>(bytes), invalid});
  });
  transfers_.settle();
  return std::exchange(*invalid, 0) == 0;
}

void CudaBackend::unpack_signed(Batch out, ByteView in, unsigned bits) {
  const auto lock = lock_device();
  const DeviceRing& ring = tables_.of(*out.ring);
  const std::size_t size = out.ring->n() / 8 * bits;
  transfers_.for_each_slice(out.count, size, [&](std::size_t first, std::size_t count) {
    const std::uint8_t* bytes = transfers_.stage(in.subspan(first * size, count * size));
    launch(device_, Pointwise::grid(count, 1, out.ring->n()),
           UnpackSigned{{}, ring, bits, out.slice(first, count).words, reinterpret_cast<const Word*>(bytes)});
  });
}

}  // namespace latcrypt::cuda
