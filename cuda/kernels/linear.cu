#include <algorithm>

#include "cuda/cuda_backend.hpp"
#include "cuda/kernels/launch.hpp"

namespace latcrypt::cuda {
namespace {

/// Returns the sum of a warp's residues, in every lane.
__device__ __forceinline__ Word warp_sum(const Field& field, Word sum) {
  for (int lanes = kWarp / 2; lanes != 0; lanes /= 2) sum = field.add(sum, __shfl_xor_sync(~0U, sum, lanes));
  return sum;
}

struct Add : Pointwise {
  DeviceRing ring;
  Word* out;
  const Word* in;
  bool negate;

  __device__ void operator()() const {
    const Word p = ring.fields[blockIdx.y].p;
    const unsigned position = 4 * thread();
    if (position >> ring.log_n != 0) return;
    Quad& result = quad_at(ring.residues(out, blockIdx.x, blockIdx.y) + position);
    const Quad term = quad_at(ring.residues(in, blockIdx.x, blockIdx.y) + position);
    Quad sum = result;
#pragma unroll
    for (unsigned i = 0; i < 4; ++i) sum.at[i] = lower(sum.at[i] + (negate ? p - term.at[i] : term.at[i]), p);
    result = sum;
  }
};

/// These are the terms of a sum of matrix products. A block's x is its entry of the sum, and its y its prime.
struct Terms {
  /// This many fit the 4 KiB of a launch's parameters.
  static constexpr std::size_t kMostProducts = 128;

  struct Operands {
    const Word* left;
    const Word* right;
    unsigned inner;
    unsigned columns;
  };

  DeviceRing ring;
  Word* out;
  unsigned count = 0;
  Operands products[kMostProducts]{};

  /// Adds every kStride-th term from `first` on to words below 4p, and leaves residues.
  template <unsigned kStride>
  __device__ __forceinline__ void add_to(Quad& sum, unsigned position, unsigned first) const {
    const Field& field = ring.fields[blockIdx.y];
    for (unsigned i = 0, m = first; i < count; m -= products[i++].inner) {
      const Operands& product = products[i];
      if (m >= product.inner) continue;
      const std::size_t row = blockIdx.x / product.columns;
      const unsigned column = blockIdx.x % product.columns;
#pragma unroll(kStride == 1 ? 8 : 2)
      for (; m < product.inner; m += kStride) {
        const Quad a = quad_at(ring.residues(product.left, row * product.inner + m, blockIdx.y) + position);
        const Quad b = quad_at(
            ring.residues(product.right, std::size_t{m} * product.columns + column, blockIdx.y) + position);
#pragma unroll
        for (unsigned j = 0; j < 4; ++j) sum.at[j] = field.multiply_add(a.at[j], b.at[j], sum.at[j]);
      }
    }
#pragma unroll
    for (Word& value : sum.at) value = field.residue(value);
  }
};

/// Where the entries fill the card, or have few terms, a thread adds all the terms of four positions.
struct Multiply : Pointwise, Terms {
  __device__ void operator()() const {
    const unsigned position = 4 * thread();
    if (position >> ring.log_n != 0) return;
    Quad& result = quad_at(ring.residues(out, blockIdx.x, blockIdx.y) + position);
    Quad sum = result;
    add_to<1>(sum, position, 0);
    result = sum;
  }
};

/// Where a few entries have many terms, the warps of a block share the terms of kPositions positions.
struct SplitMultiply : Terms {
  static constexpr unsigned kWarps = 16;
  static constexpr unsigned kPositions = 4 * kWarp;
  static constexpr unsigned kThreads = kWarps * kWarp;
  static constexpr std::size_t kSharedBytes = kThreads * sizeof(Quad);

  __device__ void operator()() const {
    const unsigned position = blockIdx.z * kPositions + threadIdx.x % kWarp * 4;
    Quad share{};
    if (position >> ring.log_n == 0) add_to<kWarps>(share, position, threadIdx.x / kWarp);
    shared_memory[threadIdx.x] = share;
    __syncthreads();

    const unsigned own = blockIdx.z * kPositions + threadIdx.x;
    if (threadIdx.x >= kPositions || own >> ring.log_n != 0) return;
    const Word* shares = reinterpret_cast<const Word*>(shared_memory) + threadIdx.x;
    Word& result = ring.residues(out, blockIdx.x, blockIdx.y)[own];
    Word sum = result;
#pragma unroll
    for (std::size_t warp = 0; warp < kWarps; ++warp)
      sum = lower(sum + shares[warp * kPositions], ring.fields[blockIdx.y].p);
    result = sum;
  }
};

/// A block finds the products of its sum by bisection, since they are sorted.
struct MultiplyGathered : Pointwise {
  DeviceRing ring;
  Word* out;
  const GatheredProduct* products;
  unsigned count;
  std::size_t first_sum;

  __device__ void operator()() const {
    const Field& field = ring.fields[blockIdx.y];
    const unsigned position = 4 * thread();
    if (position >> ring.log_n != 0) return;
    const std::size_t own = first_sum + blockIdx.x;
    unsigned next = 0;
    for (unsigned end = count; next < end;) {
      const unsigned middle = (next + end) / 2;
      if (products[middle].sum < own) {
        next = middle + 1;
      } else {
        end = middle;
      }
    }
    Quad& result = quad_at(ring.residues(out, own, blockIdx.y) + position);
    Quad sum = result;
    for (; next < count && products[next].sum == own; ++next) {
      const Quad a = quad_at(ring.residues(products[next].left, 0, blockIdx.y) + position);
      const Quad b = quad_at(ring.residues(products[next].right, 0, blockIdx.y) + position);
#pragma unroll
      for (unsigned i = 0; i < 4; ++i) sum.at[i] = field.multiply_add(a.at[i], b.at[i], sum.at[i]);
    }
#pragma unroll
    for (Word& value : sum.at) value = field.residue(value);
    result = sum;
  }
};

/// A warp takes the mean of the slots of one product.
struct ConstantTerms {
  static constexpr unsigned kThreads = kWarp;
  static constexpr std::size_t kSharedBytes = 0;

  DeviceRing ring;
  Word* out;
  std::size_t out_degree;
  const Word* left;
  const Word* right;

  __device__ void operator()() const {
    const Field& field = ring.fields[blockIdx.y];
    Word sum = 0;
#pragma unroll 4
    for (unsigned position = 4 * threadIdx.x; position >> ring.log_n == 0; position += 4 * kWarp) {
      const Quad a = quad_at(ring.residues(left, blockIdx.x, blockIdx.y) + position);
      const Quad b = quad_at(ring.residues(right, 0, blockIdx.y) + position);
#pragma unroll
      for (unsigned i = 0; i < 4; ++i) sum = field.multiply_add(a.at[i], b.at[i], sum);
    }
    sum = warp_sum(field, field.residue(sum));
    // n divides p - 1, so 1 / n is -(p - 1) / n.
    const Word mean = field.multiply(sum, field.p - (field.p >> ring.log_n));
    Word& result = out[(std::size_t{blockIdx.x} * ring.primes + blockIdx.y) * out_degree];
    if (threadIdx.x == 0) result = field.add(result, mean);
  }
};

struct Combination : Pointwise {
  DeviceRing ring;
  Word* out;
  const std::int64_t* scalars;
  const Word* in;
  unsigned rows;
  unsigned inner;
  unsigned length;
};

/// Where there are few positions, a warp makes one position of one row.
struct NarrowCombine : Combination {
  static constexpr unsigned kMostPositions = 16;

  __device__ void operator()() const {
    const Field& field = ring.fields[blockIdx.y];
    const unsigned position = thread() / kWarp;
    if (position >= length) return;
    const std::int64_t* row = scalars + std::size_t{blockIdx.x} * inner;
    Word sum = 0;
#pragma unroll 4
    for (unsigned m = thread() % kWarp; m < inner; m += kWarp) {
      sum = field.multiply_add(field.reduce_signed(row[m]), ring.residues(in, m, blockIdx.y)[position], sum);
    }
    sum = warp_sum(field, field.residue(sum));
    Word& result = ring.residues(out, blockIdx.x, blockIdx.y)[position];
    if (thread() % kWarp == 0) result = field.add(result, sum);
  }
};

/// Where there are many positions, a thread makes four positions of kRows rows, from tiles of scalars that
/// its block reduces once.
struct WideCombine : Combination {
  static constexpr unsigned kRows = 8;
  static constexpr unsigned kTile = 64;
  /// A sum below 2^62 + 2^32 has room for this many products of residues.
  static constexpr unsigned kLazyTerms = 8;
  static constexpr std::size_t kSharedBytes = sizeof(Word) * kTile * kRows;

  using Sums = std::uint64_t[kRows][4];

  __device__ void operator()() const {
    const bool busy = 4 * thread() < length;
    Sums sums{};
    for (unsigned start = 0; start < inner; start += kTile) {
      load_tile(start);
      __syncthreads();
      for (unsigned m = 0; busy && m < kTile && start + m < inner; m += kLazyTerms) add_terms(sums, start, m);
      __syncthreads();
    }
#pragma unroll
    for (unsigned r = 0; r < kRows; ++r) {
      if (busy && blockIdx.x * kRows + r < rows) add_to_row(blockIdx.x * kRows + r, sums[r]);
    }
  }

  static __device__ Word* tile() { return reinterpret_cast<Word*>(shared_memory); }

  __device__ void load_tile(unsigned start) const {
    for (unsigned i = threadIdx.x; i < kTile * kRows; i += kThreads) {
      const std::size_t row = blockIdx.x * kRows + i % kRows;
      const unsigned m = start + i / kRows;
      tile()[i] =
          row < rows && m < inner ? ring.fields[blockIdx.y].reduce_signed(scalars[row * inner + m]) : 0;
    }
  }

  __device__ __forceinline__ void add_terms(Sums& sums, unsigned start, unsigned first) const {
    const unsigned position = 4 * thread();
#pragma unroll
    for (unsigned term = 0; term < kLazyTerms; ++term) {
      // Past the last element the tile holds zeros.
      const Quad x = quad_at(ring.residues(in, min(start + first + term, inner - 1), blockIdx.y) + position);
#pragma unroll
      for (unsigned r = 0; r < kRows; ++r) {
        const Word scalar = shared_memory[(first + term) * kRows / 4 + r / 4].at[r % 4];
#pragma unroll
        for (unsigned i = 0; i < 4; ++i) sums[r][i] += std::uint64_t{scalar} * x.at[i];
      }
    }
    const Field& field = ring.fields[blockIdx.y];
    const Word wrap = 0 - static_cast<Word>(field.reciprocal >> 32U) * field.p;  // 2^32 mod p
#pragma unroll
    for (auto& row : sums) {
#pragma unroll
      for (std::uint64_t& sum : row) sum = (sum >> 32U) * wrap + static_cast<Word>(sum);
    }
  }

  __device__ __forceinline__ void add_to_row(unsigned row, const std::uint64_t (&sums)[4]) const {
    const unsigned position = 4 * thread();
    Quad& result = quad_at(ring.residues(out, row, blockIdx.y) + position);
    Quad total = result;
#pragma unroll
    for (unsigned i = 0; i < 4; ++i) {
      if (position + i < length) total.at[i] = ring.fields[blockIdx.y].reduce(sums[i] + total.at[i]);
    }
    result = total;
  }
};

}  // namespace

void CudaBackend::add(Batch out, Batch in, bool negate) {
  const auto lock = lock_device();
  const DeviceRing& ring = tables_.of(*out.ring);
  launch(device_, Add::grid(out.count, ring.primes, out.ring->n() / 4),
         Add{{}, ring, out.words, in.words, negate});
}

void CudaBackend::multiply(Batch out, std::span<const Product> products) {
  const auto lock = lock_device();
  const DeviceRing& ring = tables_.of(*out.ring);
  const std::size_t n = out.ring->n();
  const bool fills_card = out.count * out.ring->words() / 4 >= device_.resident_threads() / 2;
  while (!products.empty()) {
    Terms terms{ring, out.words};
    std::size_t depth = 0;
    for (const Product& product : products.first(std::min(products.size(), Terms::kMostProducts))) {
      terms.products[terms.count++] = {product.left.words, product.right.words,
                                       static_cast<unsigned>(product.inner),
                                       static_cast<unsigned>(product.columns())};
      depth += product.inner;
    }
    if (fills_card || depth < SplitMultiply::kWarps) {
      launch(device_, Multiply::grid(out.count, ring.primes, n / 4), Multiply{{}, terms});
    } else {
      const auto parts = static_cast<unsigned>((n - 1) / SplitMultiply::kPositions + 1);
      launch(device_, {static_cast<unsigned>(out.count), ring.primes, parts}, SplitMultiply{terms});
    }
    products = products.subspan(terms.count);
  }
}

void CudaBackend::multiply_gathered(Batch out, std::span<const GatheredProduct> products) {
  const auto lock = lock_device();
  const DeviceRing& ring = tables_.of(*out.ring);
  transfers_.for_each_slice(
      products.size(), sizeof(GatheredProduct), [&](std::size_t first, std::size_t count) {
        const std::span<const GatheredProduct> some = products.subspan(first, count);
        launch(
            device_, Pointwise::grid(some.back().sum - some.front().sum + 1, ring.primes, out.ring->n() / 4),
            MultiplyGathered{
                {}, ring, out.words, transfers_.stage(some), static_cast<unsigned>(count), some.front().sum});
      });
}

void CudaBackend::add_constant_terms(Batch out, Batch left, Batch right) {
  const auto lock = lock_device();
  const DeviceRing& ring = tables_.of(*left.ring);
  launch(device_, Pointwise::grid(left.count, ring.primes, 1),
         ConstantTerms{ring, out.words, out.ring->n(), left.words, right.words});
}

void CudaBackend::combine(Batch out, std::span<const std::int64_t> scalars, Batch in, std::size_t length) {
  if (length == 0) return;
  const auto lock = lock_device();
  const DeviceRing& ring = tables_.of(*out.ring);
  transfers_.for_each_slice(
      out.count, in.count * sizeof scalars[0], [&](std::size_t first, std::size_t rows) {
        const Combination slice{{},
                                ring,
                                out.slice(first, rows).words,
                                transfers_.stage(scalars.subspan(first * in.count, rows * in.count)),
                                in.words,
                                static_cast<unsigned>(rows),
                                static_cast<unsigned>(in.count),
                                static_cast<unsigned>(length)};
        if (length <= NarrowCombine::kMostPositions) {
          return launch(device_, Pointwise::grid(rows, ring.primes, length * kWarp), NarrowCombine{slice});
        }
        const std::size_t bands = (rows + WideCombine::kRows - 1) / WideCombine::kRows;
        launch(device_, Pointwise::grid(bands, ring.primes, (length + 3) / 4), WideCombine{slice});
      });
}

}  // namespace latcrypt::cuda
