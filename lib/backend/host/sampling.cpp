#include <algorithm>
#include <array>

#include "backend/host/host_backend.hpp"
#include "backend/samplers.hpp"
#include "base/cache_line.hpp"

namespace latcrypt::host {
namespace {

constexpr std::size_t kChunk = 2048;
constexpr std::size_t kBlockBytes = 64;

/// A Chunk holds up to kChunk samples and the key stream that they came from, and fits the first-level cache.
class Chunk {
 public:
  /// Prepares the samples from `first` to `first + count`, where `first` is a multiple of kChunk.
  Chunk(const Stream& stream, std::size_t part, std::size_t first, std::size_t count, std::size_t bytes_each)
      : count_(whole_groups(count)) {
    stream.fill(random_bytes(count_ * bytes_each), static_cast<std::uint32_t>(part),
                static_cast<std::uint32_t>(first * bytes_each / kBlockBytes));
  }
  /// This asks for the first few samples of each of some adjacent streams. Samples come in pairs, so `count`
  /// is even.
  struct Starts {
    std::size_t streams;
    std::size_t count;
  };
  Chunk(const Stream& stream, std::size_t part, Starts starts, std::size_t bytes_each)
      : count_(whole_groups(starts.streams * starts.count)) {
    std::fill_n(random_.begin(), count_, 0);
    stream.fill_starts(random_bytes(starts.streams * starts.count * bytes_each), starts.count * bytes_each,
                       static_cast<std::uint32_t>(part));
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
  static std::size_t whole_groups(std::size_t count) {
    return (count + kSampleGroup - 1) / kSampleGroup * kSampleGroup;
  }
  ByteSpan random_bytes(std::size_t size) { return {reinterpret_cast<std::uint8_t*>(random_.data()), size}; }

  std::size_t count_;
  alignas(kCacheLineBytes) std::array<std::uint64_t, kChunk> random_;
  alignas(kCacheLineBytes) std::array<std::uint32_t, kChunk> samples_;
};

std::size_t bytes_each(const Noise& noise) { return noise.kind == Noise::Kind::binomial ? 6 : 8; }

/// One level's samples are multiplied by `scalar`, and `unbias` then takes their bias off.
struct Weight {
  Weight(const Prime& prime, const Noise& noise, std::size_t level)
      : scalar(prime.power(2, level * noise.shift)),
        unbias(prime.subtract(0, prime.multiply(scalar, kSampleBias))) {}

  std::uint32_t scalar;
  std::uint32_t unbias;
};

constexpr std::size_t kShortElements = kChunk / kShortLength;

// One run of the sampler serves up to kShortElements elements.
void add_short_noise(const Kernels& kernels, Batch out, const Noise& noise, const Stream& stream,
                     std::size_t length) {
  const std::size_t stride = length + length % 2;
  for (std::size_t level = 0; level < noise.levels; ++level) {
    Chunk chunk(stream, level, {out.count, stride}, bytes_each(noise));
    const std::uint32_t* samples = chunk.noise(kernels, noise);
    for (std::size_t j = 0; j < out.ring->primes().size(); ++j) {
      const Prime& prime = out.ring->primes()[j];
      const Weight weight(prime, noise, level);
      for (std::size_t i = 0; i < out.count; ++i) {
        for (std::size_t m = 0; m < length; ++m) {
          std::uint32_t& sum = out.residues(i, j)[m];
          sum = prime.reduce(std::uint64_t{samples[i * stride + m]} * weight.scalar + weight.unbias + sum);
        }
      }
    }
  }
}

}  // namespace

// A slot whose word is rejected takes the word at the same place of the next part.
void hash_to_element(const Kernels& kernels, Batch element, const Stream& stream, const Buffer& random) {
  constexpr std::size_t kBlockWords = kBlockBytes / sizeof(std::uint64_t);
  const Ring& ring = *element.ring;
  const auto* words = random.as<std::uint64_t>();
  const std::uint64_t q = ring.narrow_q();
  const std::uint64_t least = least_rest(q);
  stream.fill(random.bytes());
  if (kernels.candidates(ring, element.words, words, least)) return;

  std::array<std::uint64_t, kBlockWords> block{};
  for (std::size_t i = 0; i < ring.n(); ++i) {
    std::uint64_t rest = words[i] * q;
    for (std::uint32_t part = 1; rest < least; ++part) {
      stream.fill({reinterpret_cast<std::uint8_t*>(block.data()), kBlockBytes}, part,
                  static_cast<std::uint32_t>(i / kBlockWords));
      const samplers::Candidate next =
          samplers::candidate(block[i % kBlockWords], ring.primes()[0].p, ring.primes()[1].p);
      element.residues(0, 0)[i] = next.first;
      element.residues(0, 1)[i] = next.second;
      rest = next.rest;
    }
  }
  wipe(block.data(), sizeof block);
}

void HostBackend::hash_to_ring(Batch out, std::span<const Stream> streams) {
  for_each(out.count, out, [&](std::size_t i) {
    hash_to_element(kernels_, out.slice(i, 1), streams[i], pool_.take(out.ring->n() * sizeof(std::uint64_t)));
  });
}

void HostBackend::add_noise_each(Batch out, const Noise& noise, std::span<const Stream> streams,
                                 std::size_t length) {
  for_each(out.count, out, [&](std::size_t i) { add_noise(out.slice(i, 1), noise, streams[i], length); });
}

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
  if (length == 0) return;
  if (length < kShortLength) {
    return threads_.for_each((out.count + kShortElements - 1) / kShortElements, [&](std::size_t task) {
      const std::size_t first = task * kShortElements;
      add_short_noise(kernels_, out.slice(first, std::min(kShortElements, out.count - first)), noise,
                      stream.at(first), length);
    });
  }
  const std::vector<Prime>& primes = out.ring->primes();
  const std::uint32_t reach = noise.kind == Noise::Kind::binomial ? samplers::kBinomialBits / 2 : kSampleBias;
  const std::size_t chunks = (length + kChunk - 1) / kChunk;
  for_each(out.count * chunks, out, [&](std::size_t task) {
    const std::size_t i = task / chunks;
    const std::size_t first = task % chunks * kChunk;
    const std::size_t count = std::min(kChunk, length - first);
    for (std::size_t level = 0; level < noise.levels; ++level) {
      Chunk chunk(stream.at(i), level, first, count, bytes_each(noise));
      const std::uint32_t* samples = chunk.noise(kernels_, noise);
      for (std::size_t j = 0; j < primes.size(); ++j) {
        const Weight weight(primes[j], noise, level);
        std::uint32_t* sums = out.residues(i, j) + first;
        if (level == 0) {
          kernels_.add_words(primes[j], sums, samples, kSampleBias - reach, kSampleBias + reach,
                             weight.unbias, count);
        } else {
          const ScaledTerm term{samples, weight.scalar};
          kernels_.scaled_sum(primes[j], sums, {&term, 1}, weight.unbias, count);
        }
      }
    }
  });
}

}  // namespace latcrypt::host
