#include <algorithm>
#include <array>

#include "backend/host/host_backend.hpp"

namespace latcrypt::host {
namespace {

constexpr std::size_t kChunk = 2048;
constexpr std::size_t kBlockBytes = 64;

/// Up to kChunk samples and the key stream that they came from: small enough for the first-level cache.
class Chunk {
 public:
  /// Samples `first` to `first + count`, where `first` is a multiple of kChunk.
  Chunk(const Stream& stream, std::size_t part, std::size_t first, std::size_t count, std::size_t bytes_each)
      : count_((count + kSampleGroup - 1) / kSampleGroup * kSampleGroup) {
    stream.fill({reinterpret_cast<std::uint8_t*>(random_.data()), count_ * bytes_each},
                static_cast<std::uint32_t>(part),
                static_cast<std::uint32_t>(first * bytes_each / kBlockBytes));
  }
  Chunk(const Chunk&) = delete;
  Chunk& operator=(const Chunk&) = delete;
  ~Chunk() {
    wipe(random_.data(), count_ * sizeof random_[0]);
    wipe(samples_.data(), count_ * sizeof samples_[0]);
  }

  const std::uint32_t* uniform(const Kernels& kernels, std::uint32_t p) {
    kernels.uniform(samples_.data(), random_.data(), p, count_);
    return samples_.data();
  }

  const std::uint32_t* noise(const Kernels& kernels, const Noise& noise) {
    if (noise.kind == Noise::Kind::binomial) {
      kernels.binomial(samples_.data(), random_.data(), count_);
    } else {
      kernels.gaussian(samples_.data(), random_.data(), noise.scale, count_);
    }
    return samples_.data();
  }

 private:
  std::size_t count_;
  alignas(64) std::array<std::uint64_t, kChunk> random_;
  alignas(64) std::array<std::uint32_t, kChunk> samples_;
};

}  // namespace

void HostBackend::uniform(Batch out, const Stream& stream) {
  for_each_polynomial(out, [&](std::size_t i, std::size_t j, const Prime& prime) {
    for (std::size_t first = 0; first < prime.n; first += kChunk) {
      const std::size_t count = std::min(kChunk, prime.n - first);
      Chunk chunk(stream.at(i), j, first, count, 8);
      std::copy_n(chunk.uniform(kernels_, prime.p), count, out.residues(i, j) + first);
    }
  });
}

void HostBackend::add_noise(Batch out, const Noise& noise, const Stream& stream, std::size_t length) {
  const std::vector<Prime>& primes = out.ring->primes();
  const std::size_t chunks = (length + kChunk - 1) / kChunk;
  for_each(out.count * chunks, out, [&](std::size_t task) {
    const std::size_t i = task / chunks;
    const std::size_t first = task % chunks * kChunk;
    const std::size_t count = std::min(kChunk, length - first);
    for (std::size_t level = 0; level < noise.levels; ++level) {
      Chunk chunk(stream.at(i), level, first, count, noise.kind == Noise::Kind::binomial ? 6 : 8);
      const std::uint32_t* samples = chunk.noise(kernels_, noise);
      for (std::size_t j = 0; j < primes.size(); ++j) {
        const ScaledTerm term{samples, primes[j].power(2, level * noise.shift)};
        const std::uint32_t unbias = primes[j].subtract(0, primes[j].multiply(term.scalar, kSampleBias));
        kernels_.scaled_sum(primes[j], out.residues(i, j) + first, {&term, 1}, unbias, count);
      }
    }
  });
}

}  // namespace latcrypt::host
