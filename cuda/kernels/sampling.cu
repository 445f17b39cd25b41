#include <cstddef>

#include "backend/samplers.hpp"
#include "cuda/cuda_backend.hpp"
#include "cuda/kernels/chacha.hpp"
#include "cuda/kernels/launch.hpp"

namespace latcrypt::cuda {
namespace {

/// This has the layout of a Stream, so that an array of those can go to the card as it is.
struct StagedStream {
  Word key[Seed::kSize / sizeof(Word)];
  std::uint64_t index;
};
static_assert(sizeof(StagedStream) == sizeof(Stream) &&
              offsetof(StagedStream, index) == offsetof(Stream, index));

/// A thread turns one block of the key stream into eight slots, and reads further parts while any is
/// rejected.
struct HashToRing : Pointwise {
  static constexpr unsigned kSamples = 8;

  DeviceRing ring;
  const StagedStream* streams;
  Word* out;
  std::uint64_t least_rest;

  __device__ void operator()() const {
    if (thread() * kSamples >> ring.log_n != 0) return;
    const DeviceStream stream{streams[blockIdx.x].key, streams[blockIdx.x].index};
    Quad slots[2][kSamples / 4]{};
    for (Word part = 0, pending = (1U << kSamples) - 1; pending != 0; ++part) {
      const KeyBlock random = stream.block(0, part, thread());
#pragma unroll
      for (unsigned i = 0; i < kSamples; ++i) {
        if ((pending >> i & 1U) == 0) continue;
        const samplers::Candidate next =
            samplers::candidate(random.wide(i), ring.fields[0].p, ring.fields[1].p);
        slots[0][i / 4].at[i % 4] = next.first;
        slots[1][i / 4].at[i % 4] = next.second;
        if (next.rest >= least_rest) pending ^= 1U << i;
      }
    }
#pragma unroll
    for (unsigned prime = 0; prime < 2; ++prime) {
      Word* const own = ring.residues(out, blockIdx.x, prime) + std::size_t{thread()} * kSamples;
      quad_at(own) = slots[prime][0];
      quad_at(own + 4) = slots[prime][1];
    }
  }
};

/// A thread turns one block of the key stream into eight residues.
struct Uniform : Pointwise {
  static constexpr unsigned kSamples = 8;

  DeviceRing ring;
  DeviceStream stream;
  Word* out;

  __device__ void operator()() const {
    const unsigned first = thread() * kSamples;
    if (first >> ring.log_n != 0) return;
    const KeyBlock random = stream.block(blockIdx.x, blockIdx.y, thread());
#pragma unroll
    for (unsigned start = 0; start < kSamples; start += 4) {
      Quad quad;
#pragma unroll
      for (unsigned i = 0; i < 4; ++i)
        quad.at[i] = samplers::uniform(random.wide(start + i), ring.fields[blockIdx.y].p);
      quad_at(ring.residues(out, blockIdx.x, blockIdx.y) + first + start) = quad;
    }
  }
};

/// Each launch adds one level of a Noise.
struct NoiseLevel : Pointwise {
  DeviceRing ring;
  DeviceStream stream;
  Word* out;
  unsigned length;
  Word scale;
  unsigned level = 0;
  Multiplier weights[kMaxPrimes]{};
  const StagedStream* streams = nullptr;  ///< If each element has its own, these replace `stream`.

  [[nodiscard]] __device__ __forceinline__ DeviceStream own_stream() const {
    if (streams == nullptr) return {stream.key, stream.index + blockIdx.x};
    return {streams[blockIdx.x].key, streams[blockIdx.x].index};
  }

  /// Adds the thread's samples to every prime's residues, from position `first` on.
  template <unsigned kPairs>
  __device__ __forceinline__ void add(const samplers::Pair (&pairs)[kPairs], unsigned first) const {
#pragma unroll 1
    for (unsigned prime = 0; prime < ring.primes; ++prime) {
      const Field& field = ring.fields[prime];
      // A multiple of p in [2^30, 2^31) makes a sample positive.
      const Word bias = field.p << (29 - field.shift);
#pragma unroll
      for (unsigned start = 0; start < 2 * kPairs; start += 4) {
        if (first + start >= length) continue;
        Quad& result = quad_at(ring.residues(out, blockIdx.x, prime) + first + start);
        Quad sum = result;
#pragma unroll
        for (unsigned i = 0; i < 4; ++i) {
          const samplers::Pair& pair = pairs[(start + i) / 2];
          const Word sample = bias + static_cast<Word>(i % 2 == 0 ? pair.first : pair.second);
          if (first + start + i < length)
            sum.at[i] = field.residue(sum.at[i] + field.scale(sample, weights[prime]));
        }
        result = sum;
      }
    }
  }
};

struct Binomial : NoiseLevel {
  /// Three blocks of the key stream are the fewest that make whole pairs.
  static constexpr unsigned kSamples = 32;

  __device__ void operator()() const {
    if (thread() * kSamples >= length) return;
    KeyBlock random[3];
#pragma unroll
    for (unsigned i = 0; i < 3; ++i) random[i] = own_stream().block(0, level, 3 * thread() + i);
    const auto word = [&](unsigned i) { return random[i / 16].words[i % 16]; };
    samplers::Pair pairs[kSamples / 2];
#pragma unroll
    for (unsigned i = 0; i < kSamples / 2; ++i) {
      pairs[i] = samplers::binomial(word(3 * i), word(3 * i + 1), word(3 * i + 2));
    }
    add(pairs, thread() * kSamples);
  }
};

struct Gaussian : NoiseLevel {
  static constexpr unsigned kSamples = 8;

  __device__ void operator()() const {
    if (thread() * kSamples >= length) return;
    const KeyBlock random = own_stream().block(0, level, thread());
    samplers::Pair pairs[kSamples / 2];
#pragma unroll
    for (std::size_t i = 0; i < kSamples / 2; ++i) {
      pairs[i] = samplers::gaussian(random.wide(2 * i), random.wide(2 * i + 1), scale);
    }
    add(pairs, thread() * kSamples);
  }
};

template <class Kernel>
void launch_noise(const Device& device, std::size_t elements, const NoiseLevel& level) {
  launch(device, Kernel::grid(elements, 1, (level.length + Kernel::kSamples - 1) / Kernel::kSamples),
         Kernel{level});
}

void launch_levels(const Device& device, std::size_t elements, const Noise& noise, NoiseLevel kernel) {
  for (; kernel.level < noise.levels; ++kernel.level) {
    for (unsigned j = 0; j < kernel.ring.primes; ++j) {
      const Field& field = kernel.ring.fields[j];
      kernel.weights[j] = Multiplier::of(field.power(2, std::uint64_t{kernel.level} * noise.shift), field);
    }
    if (noise.kind == Noise::Kind::binomial) {
      launch_noise<Binomial>(device, elements, kernel);
    } else {
      launch_noise<Gaussian>(device, elements, kernel);
    }
  }
}

const StagedStream* stage(Transfers& transfers, std::span<const Stream> streams) {
  return reinterpret_cast<const StagedStream*>(transfers.stage(streams));
}

DeviceStream stage(Transfers& transfers, const Stream& stream) {
  return {reinterpret_cast<const Word*>(transfers.stage<std::uint8_t>(stream.key.bytes)), stream.index};
}

}  // namespace

void CudaBackend::uniform(Batch out, const Stream& stream) {
  const auto lock = lock_device();
  const DeviceRing& ring = tables_.of(*out.ring);
  launch(device_, Uniform::grid(out.count, ring.primes, out.ring->n() / Uniform::kSamples),
         Uniform{{}, ring, stage(transfers_, stream), out.words});
}

void CudaBackend::add_noise(Batch out, const Noise& noise, const Stream& stream, std::size_t length) {
  if (length == 0) return;
  const auto lock = lock_device();
  const DeviceRing& ring = tables_.of(*out.ring);
  NoiseLevel kernel{{},         ring, stage(transfers_, stream), out.words, static_cast<unsigned>(length),
                    noise.scale};
  launch_levels(device_, out.count, noise, kernel);
}

void CudaBackend::hash_to_ring(Batch out, std::span<const Stream> streams) {
  const auto lock = lock_device();
  const DeviceRing& ring = tables_.of(*out.ring);
  transfers_.for_each_slice(out.count, sizeof(Stream), [&](std::size_t first, std::size_t count) {
    launch(device_, HashToRing::grid(count, 1, out.ring->n() / HashToRing::kSamples),
           HashToRing{{},
                      ring,
                      stage(transfers_, streams.subspan(first, count)),
                      out.slice(first, count).words,
                      least_rest(out.ring->narrow_q())});
  });
}

void CudaBackend::add_noise_each(Batch out, const Noise& noise, std::span<const Stream> streams,
                                 std::size_t length) {
  if (length == 0) return;
  const auto lock = lock_device();
  const DeviceRing& ring = tables_.of(*out.ring);
  transfers_.for_each_slice(out.count, sizeof(Stream), [&](std::size_t first, std::size_t count) {
    NoiseLevel kernel{{},         ring, {}, out.slice(first, count).words, static_cast<unsigned>(length),
                      noise.scale};
    kernel.streams = stage(transfers_, streams.subspan(first, count));
    launch_levels(device_, count, noise, kernel);
  });
}

}  // namespace latcrypt::cuda
