#include <cooperative_groups.h>

#include <algorithm>

#include "cuda/cuda_backend.hpp"
#include "cuda/kernels/transform.hpp"

namespace latcrypt::cuda {
namespace {

/// Turns Coefficients into the Slots of one of their digits, which so never reaches global memory.
template <unsigned kLogN>
__device__ __forceinline__ void transform_digit(Values<kLogN>& x, const Digit digit, const Field& field) {
#pragma unroll
  for (Word& value : x) value = field.p + static_cast<Word>(digit.of(value));
  __syncthreads();
  to_slots<kLogN>(x, field);
}

/// out = start + entry x, in transform form, where start(position) gives four words below 4p.
template <unsigned kLogN, class Start>
__device__ __forceinline__ void store_product(const DeviceRing& ring, Word* out, const Start& start,
                                              const Word* entry, const Values<kLogN>& x, const Field& field) {
  constexpr unsigned kQuads = 4;  // Their loads overlap, since no store comes between them.
  const unsigned first = Slots<kLogN>::first();
#pragma unroll
  for (unsigned r = 0; r < kValues<kLogN>; r += 4 * kQuads) {
    const auto position = [=](unsigned q) { return first + Slots<kLogN>::offset(r + 4 * q); };
    Quad sums[kQuads]{};
#pragma unroll
    for (unsigned q = 0; q < kQuads; ++q) {
      if (!within<kLogN>(ring, position(q))) continue;
      sums[q] = start(position(q));
      const Quad factors = quad_at(entry + position(q));
#pragma unroll
      for (unsigned i = 0; i < 4; ++i) {
        sums[q].at[i] = field.residue(field.multiply_add(factors.at[i], x[r + 4 * q + i], sums[q].at[i]));
      }
    }
#pragma unroll
    for (unsigned q = 0; q < kQuads; ++q) {
      if (within<kLogN>(ring, position(q))) quad_at(out + position(q)) = sums[q];
    }
  }
}

template <unsigned kLogN>
__device__ __forceinline__ void add_product(const DeviceRing& ring, Word* out, const Word* entry,
                                            const Values<kLogN>& x, const Field& field) {
  store_product<kLogN>(
      ring, out, [out](unsigned position) { return quad_at(out + position); }, entry, x, field);
}

/// A block makes all the results of one element, modulo one prime.
template <unsigned kLogN>
struct GadgetProduct : Transforming<kLogN> {
  DeviceRing ring;
  DeviceGadget gadget;
  Word* out;
  const Word* matrix;
  const Word* in;
  unsigned rows;

  __device__ void operator()() const {
    const std::size_t element = blockIdx.x;
    const unsigned prime = blockIdx.y;
    const Field& field = ring.fields[prime];
    for (unsigned d = 0; d < gadget.k; ++d) {
      Values<kLogN> x;
      Coefficients<kLogN>::load(x, ring, ring.residues(in, element, gadget.digits[d].prime));
      transform_digit<kLogN>(x, gadget.digits[d], field);
#pragma unroll 1
      for (unsigned row = 0; row < rows; ++row) {
        add_product<kLogN>(ring, ring.residues(out, element * rows + row, prime),
                           ring.residues(matrix, row * gadget.k + d, prime), x, field);
      }
    }
  }
};

/// This says how a slice of a Horner's chains is spread over the card.
///
/// A chain is too narrow to fill a card, so its digits are dealt into shares, `splits` for each prime. One
/// task takes one share modulo one prime: it adds up the last step's shares of h, transforms them back, and
/// makes its own share of the next h. Tasks repeat the inverse transform, and in return a step needs only one
/// barrier across the grid. The trace is linear, so its shares meet only at the end.
struct Chains {
  DeviceRing ring;
  DeviceGadget gadget;
  const Word* terms;
  const Word* row;
  const Word* probe;
  const Word* factor;
  Word* values;
  Word* traces;
  unsigned steps;
  unsigned columns;
  unsigned probe_rows;

  unsigned first = 0;
  unsigned count = 0;
  unsigned traced = 0;  ///< This many are traced, from the first on.
  unsigned splits = 0;
  unsigned shares = 0;
  unsigned tasks = 0;
  Word* value_shares = nullptr;  ///< 2 x count x shares: steps use the halves in turn
  Word* trace_shares = nullptr;  ///< traced chains x probe_rows x shares, zeros at first
  Word* stash = nullptr;         ///< It holds one polynomial for each block.
};

template <unsigned kLogN>
struct HornerChains : Transforming<kLogN>, Chains {
  __device__ void operator()() const {
    for (unsigned step = steps; step-- > 0;) {
      for (unsigned task = blockIdx.x; task < tasks; task += gridDim.x) {
        advance(step, task / ring.primes / shares, task / ring.primes % shares, task % ring.primes);
      }
      cooperative_groups::this_grid().sync();
    }
    for (unsigned task = blockIdx.x; task < count * ring.primes; task += gridDim.x) {
      Values<kLogN> x;
      gather_value(x, 0, task / ring.primes, task % ring.primes);
      Slots<kLogN>::store(ring, ring.residues(values, first + task / ring.primes, task % ring.primes), x);
    }
    for (unsigned task = blockIdx.x; task < traced * probe_rows * ring.primes; task += gridDim.x) {
      finish_trace(task / ring.primes / probe_rows, task / ring.primes % probe_rows, task % ring.primes);
    }
  }

  /// Makes one share of the h and of the trace that follow `step`.
  __device__ __forceinline__ void advance(unsigned step, unsigned chain, unsigned share,
                                          unsigned prime) const {
    const unsigned source = share / splits;
    Values<kLogN> x;
    gather_value(x, step + 1, chain, source);
#pragma unroll
    for (Word& value : x) value = ring.fields[source].p - value;
    __syncthreads();
    to_coefficients<kLogN>(x, ring.fields[source]);

    const unsigned begin = gadget.starts[source] + share % splits;
    const unsigned end = gadget.starts[source + 1];
    if (begin + splits < end) Coefficients<kLogN>::store(ring, coefficients(), x);
    for (unsigned d = begin; d < end; d += splits) {
      if (d != begin) Coefficients<kLogN>::load(x, ring, coefficients());
      transform_digit<kLogN>(x, gadget.digits[d], ring.fields[prime]);
      add_to_value(ring.residues(value_shares, value_share(step, chain) + share, prime), x, d, d == begin,
                   prime);
#pragma unroll 1
      for (unsigned i = 0; i < (chain < traced ? probe_rows : 0); ++i) {
        add_to_trace(ring.residues(trace_shares, trace_share(chain, i) + share, prime), x, i * gadget.k + d,
                     d == begin, prime);
      }
    }
  }

  [[nodiscard]] __device__ Word* coefficients() const { return stash + (std::size_t{blockIdx.x} << kLogN); }

  __device__ __forceinline__ void add_to_value(Word* share, const Values<kLogN>& digit, unsigned entry,
                                               bool new_step, unsigned prime) const {
    const auto start = [&](unsigned position) { return new_step ? Quad{} : quad_at(share + position); };
    store_product<kLogN>(ring, share, start, ring.residues(row, entry, prime), digit, ring.fields[prime]);
  }

  __device__ __forceinline__ void add_to_trace(Word* share, const Values<kLogN>& digit, unsigned entry,
                                               bool new_step, unsigned prime) const {
    const Field& field = ring.fields[prime];
    const Word* probed = ring.residues(probe, entry, prime);
    if (!new_step) return add_product<kLogN>(ring, share, probed, digit, field);
    const auto start = [&](unsigned position) {
      Quad trace = quad_at(share + position);
      const Quad factors = quad_at(ring.residues(factor, 0, prime) + position);
#pragma unroll
      for (unsigned i = 0; i < 4; ++i) trace.at[i] = field.multiply_add(trace.at[i], factors.at[i], 0);
      return trace;
    };
    store_product<kLogN>(ring, share, start, probed, digit, field);
  }

  /// Returns the h that follows `step`.
  __device__ __forceinline__ void gather_value(Values<kLogN>& x, unsigned step, unsigned chain,
                                               unsigned prime) const {
    const std::size_t group = (first + chain) / columns;
    const std::size_t term = (group * (steps + 1) + step) * columns + (first + chain) % columns;
    Slots<kLogN>::load(x, ring, ring.residues(terms, term, prime));
    if (step < steps) add_shares(x, value_shares, value_share(step, chain), prime);
  }

  __device__ __forceinline__ void finish_trace(unsigned chain, unsigned probe_row, unsigned prime) const {
    Word* trace = ring.residues(traces, std::size_t{probe_row} * columns + first + chain, prime);
    Values<kLogN> x;
    Slots<kLogN>::load(x, ring, trace);
    add_shares(x, trace_shares, trace_share(chain, probe_row), prime);
    Slots<kLogN>::store(ring, trace, x);
  }

  __device__ __forceinline__ void add_shares(Values<kLogN>& x, const Word* batch, unsigned start,
                                             unsigned prime) const {
#pragma unroll(64 / kValues <kLogN>)
    for (unsigned share = 0; share < shares; ++share) {
      Values<kLogN> part;
      Slots<kLogN>::load(part, ring, ring.residues(batch, start + share, prime));
#pragma unroll
      for (unsigned r = 0; r < kValues<kLogN>; ++r) x[r] = lower(x[r] + part[r], ring.fields[prime].p);
    }
  }

  [[nodiscard]] __device__ unsigned value_share(unsigned step, unsigned chain) const {
    return (step % 2 * count + chain) * shares;
  }
  [[nodiscard]] __device__ unsigned trace_share(unsigned chain, unsigned probe_row) const {
    return (chain * probe_rows + probe_row) * shares;
  }
};

/// Returns the most shares for each prime, while every task has a block to itself and every share a digit.
unsigned choose_splits(const Chains& chains, unsigned blocks) {
  unsigned splits = std::max(1U, blocks / (chains.count * chains.ring.primes * chains.ring.primes));
  for (unsigned j = 0; j < chains.ring.primes; ++j) {
    splits = std::min(splits, chains.gadget.starts[j + 1] - chains.gadget.starts[j]);
  }
  return splits;
}

template <unsigned kLogN>
void run_chains(const Device& device, BufferPool& pool, Chains chains) {
  const unsigned resident = resident_blocks<HornerChains<kLogN>>(device);
  // Past two blocks for each multiprocessor, the repeated inverse transforms cost more than they hide.
  chains.splits = choose_splits(chains, std::min(resident, 2 * device.multiprocessors()));
  chains.shares = chains.splits * chains.ring.primes;
  chains.tasks = chains.count * chains.shares * chains.ring.primes;
  const unsigned blocks = std::min(resident, chains.tasks);

  const std::size_t words_each = std::size_t{chains.shares} * chains.ring.primes << chains.ring.log_n;
  const std::size_t value_words = words_each * 2 * chains.count;
  const std::size_t trace_words = words_each * chains.traced * chains.probe_rows;
  const Buffer scratch =
      pool.take((value_words + trace_words + (std::size_t{blocks} << kLogN)) * sizeof(Word));
  chains.value_shares = scratch.as<Word>();
  chains.trace_shares = chains.value_shares + value_words;
  chains.stash = chains.trace_shares + trace_words;
  launch_together(device, blocks, HornerChains<kLogN>{{}, chains});
}

}  // namespace

void CudaBackend::gadget_product(Batch out, Batch matrix, Batch in, const Gadget& gadget) {
  const auto lock = lock_device();
  const DeviceRing& ring = tables_.of(gadget.ring());
  const auto rows = static_cast<unsigned>(matrix.count / gadget.k());
  with_log_degree(ring, [&](auto log_n) {
    launch(device_, {static_cast<unsigned>(in.count), ring.primes},
           GadgetProduct<log_n>{{}, ring, tables_.of(gadget), out.words, matrix.words, in.words, rows});
  });
}

void CudaBackend::horner(const Horner& chains) {
  const auto lock = lock_device();
  const Ring& ring = chains.gadget->ring();
  Chains slice{.ring = tables_.of(ring),
               .gadget = tables_.of(*chains.gadget),
               .terms = chains.terms.words,
               .row = chains.row.words,
               .probe = chains.probe.words,
               .factor = chains.factor.words,
               .values = chains.values.words,
               .traces = chains.traces.words,
               .steps = static_cast<unsigned>(chains.steps),
               .columns = static_cast<unsigned>(chains.columns),
               .probe_rows = static_cast<unsigned>(chains.probe.count / chains.gadget->k())};

  const std::size_t scratch_each =
      (2 + slice.probe_rows) * ring.primes().size() * ring.words() * sizeof(Word);
  const std::size_t most = std::max<std::size_t>(1, slice_bytes() / scratch_each);
  for (; slice.first < chains.values.count; slice.first += slice.count) {
    slice.count = static_cast<unsigned>(std::min(most, chains.values.count - slice.first));
    slice.traced = std::clamp(slice.columns, slice.first, slice.first + slice.count) - slice.first;
    with_log_degree(slice.ring, [&](auto log_n) { run_chains<log_n>(device_, device_pool_, slice); });
  }
}

}  // namespace latcrypt::cuda
