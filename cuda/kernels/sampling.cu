#include "backend/samplers.hpp"
#include "cuda/cuda_backend.hpp"
#include "cuda/kernels/chacha.hpp"
#include "cuda/kernels/launch.hpp"

namespace latcrypt::cuda {
namespace {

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

/// One level of a Noise.
struct NoiseLevel : Pointwise {
  DeviceRing ring;
  DeviceStream stream;
  Word* out;
  unsigned length;
  Word scale;
  unsigned level = 0;
  Multiplier weights[kMaxPrimes]{};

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
    for (unsigned i = 0; i < 3; ++i) random[i] = stream.block(blockIdx.x, level, 3 * thread() + i);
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
    const KeyBlock random = stream.block(blockIdx.x, level, thread());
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

DeviceStream stage(Transfers& transfers, const Stream& stream) {
  return {reinterpret_cast<const Word*>(transfers.stage<std::uint8_t>(stream.key.bytes)), stream.index};
}

}  // namespace

void CudaBackend::uniform(Batch out, const Stream& stream) {
  const auto turn = take_turn();
  const DeviceRing& ring = tables_.of(*out.ring);
  launch(device_, Uniform::grid(out.count, ring.primes, out.ring->n() / Uniform::kSamples),
         Uniform{{}, ring, stage(transfers_, stream), out.words});
}

void CudaBackend::add_noise(Batch out, const Noise& noise, const Stream& stream, std::size_t length) {
  if (length == 0) return;
  const auto turn = take_turn();
  const DeviceRing& ring = tables_.of(*out.ring);
  NoiseLevel kernel{{},         ring, stage(transfers_, stream), out.words, static_cast<unsigned>(length),
                    noise.scale};
  for (; kernel.level < noise.levels; ++kernel.level) {
    for (unsigned j = 0; j < ring.primes; ++j) {
      const Field& field = ring.fields[j];
      kernel.weights[j] = Multiplier::of(field.power(2, std::uint64_t{kernel.level} * noise.shift), field);
    }
    if (noise.kind == Noise::Kind::binomial) {
      launch_noise<Binomial>(device_, out.count, kernel);
    } else {
      launch_noise<Gaussian>(device_, out.count, kernel);
    }
  }
}

}  // namespace latcrypt::cuda
