#include <algorithm>

#include "cuda/cuda_backend.hpp"
#include "cuda/kernels/digits.hpp"
#include "cuda/kernels/team.hpp"

namespace latcrypt::cuda {
namespace {

/// This is a Horner, and how it is spread over the card.
///
/// Chains are independent, so each belongs to one Team. A step has two rounds of tasks, which are dealt to
/// the team's blocks. In the first, a task makes h modulo one prime and transforms it back, or advances one
/// trace. In the second, a task transforms one digit of h modulo one prime.
struct Chains {
  DeviceRing ring;
  DeviceGadget gadget;
  const Word* terms;
  const Word* row;
  const Word* probe;
  const Word* factor;
  Word* values;
  Word* traces;
  unsigned count;
  unsigned steps;
  unsigned columns;
  unsigned probe_rows;

  unsigned teams = 0;
  unsigned team_size = 0;
  Word* counters = nullptr;
  /// Each team has k transformed digits, the coefficients of -h, and a trace for each row of the probe. It
  /// writes each before it reads it.
  Word* scratch = nullptr;

  [[nodiscard]] __host__ __device__ unsigned scratch_elements() const { return gadget.k + 1 + probe_rows; }
};

template <unsigned kLogN>
struct HornerChains : Transforming<kLogN>, Chains {
  __device__ void operator()() const {
    Team team(team_size, counters);
    Word* own = ring.residues(scratch, std::size_t{team.number()} * scratch_elements(), 0);
    for (unsigned chain = team.number(); chain < count; chain += teams) {
      for (unsigned step = steps;; --step) {
        const unsigned sums = 1 + (chain < columns && step < steps ? probe_rows : 0);
        for (unsigned task = team.member(); task < sums * ring.primes; task += team_size) {
          if (task < ring.primes) {
            make_value(own, chain, step, task);
          } else {
            advance_trace(own, chain, step, task / ring.primes - 1, task % ring.primes);
          }
        }
        // The next chain overwrites the digits only after its own first barrier.
        if (step == 0) break;
        team.sync();
        for (unsigned task = team.member(); task < gadget.k * ring.primes; task += team_size)
          make_digit(own, task / ring.primes, task % ring.primes);
        team.sync();
      }
    }
  }

  __device__ __forceinline__ void make_value(Word* own, unsigned chain, unsigned step, unsigned prime) const {
    const Field& field = ring.fields[prime];
    const std::size_t term = (std::size_t{chain / columns} * (steps + 1) + step) * columns + chain % columns;
    Values<kLogN> x;
    Slots<kLogN>::load(x, ring, ring.residues(terms, term, prime));
    if (step < steps) add_products(x, row, own, gadget.k, prime);
    if (step == 0) return Slots<kLogN>::store(ring, ring.residues(values, chain, prime), x);
#pragma unroll
    for (Word& value : x) value = field.p - value;
    __syncthreads();
    to_coefficients<kLogN>(x, field);
    Coefficients<kLogN>::store(ring, ring.residues(own, gadget.k, prime), x);
  }

  __device__ __forceinline__ void make_digit(Word* own, unsigned d, unsigned prime) const {
    const Digit digit = gadget.digits[d];
    Values<kLogN> x;
    Coefficients<kLogN>::load(x, ring, ring.residues(own, gadget.k, digit.prime));
    transform_digit<kLogN>(x, digit, ring.fields[prime]);
    Slots<kLogN>::store(ring, ring.residues(own, d, prime), x);
  }

  __device__ __forceinline__ void advance_trace(Word* own, unsigned chain, unsigned step, unsigned probe_row,
                                                unsigned prime) const {
    Word* running = ring.residues(own, gadget.k + 1 + probe_row, 0);
    Word* out = step == 0 ? ring.residues(traces, std::size_t{probe_row} * columns + chain, 0) : running;
    Values<kLogN> x{};
    if (step == 0) Slots<kLogN>::load(x, ring, ring.residues(out, 0, prime));
    if (step + 1 < steps) add_products(x, factor, running, 1, prime);
    add_products(x, ring.residues(probe, std::size_t{probe_row} * gadget.k, 0), own, gadget.k, prime);
    Slots<kLogN>::store(ring, ring.residues(out, 0, prime), x);
  }

  /// Adds the dot product of two vectors of `length` elements to the residues x.
  __device__ __forceinline__ void add_products(Values<kLogN>& x, const Word* left, const Word* right,
                                               unsigned length, unsigned prime) const {
    const Field& field = ring.fields[prime];
#pragma unroll(kValues <kLogN> <= 8 ? 2 : 1)
    for (unsigned i = 0; i < length; ++i) {
      Values<kLogN> a;
      Values<kLogN> b;
      Slots<kLogN>::load(a, ring, ring.residues(left, i, prime));
      Slots<kLogN>::load(b, ring, ring.residues(right, i, prime));
#pragma unroll
      for (unsigned r = 0; r < kValues<kLogN>; ++r) x[r] = field.multiply_add(a[r], b[r], x[r]);
    }
#pragma unroll
    for (Word& value : x) value = field.residue(value);
  }
};

/// Returns the fewest workers, up to `most`, that finish the tasks in as few turns as `most` would.
unsigned level_workers(unsigned tasks, unsigned most) {
  const unsigned turns = (tasks + most - 1) / most;
  return (tasks + turns - 1) / turns;
}

}  // namespace

/// Three blocks leave KP-ABE's ring 80 registers for each thread. With four, they would spill.
template <>
[[maybe_unused]] inline constexpr unsigned kLeastResidentBlocks<HornerChains<11>> = 3;

void CudaBackend::horner(const Horner& chains) {
  const auto lock = lock_device();
  const Ring& ring = chains.gadget->ring();
  Chains plan{.ring = tables_.of(ring),
              .gadget = tables_.of(*chains.gadget),
              .terms = chains.terms.words,
              .row = chains.row.words,
              .probe = chains.probe.words,
              .factor = chains.factor.words,
              .values = chains.values.words,
              .traces = chains.traces.words,
              .count = static_cast<unsigned>(chains.values.count),
              .steps = static_cast<unsigned>(chains.steps),
              .columns = static_cast<unsigned>(chains.columns),
              .probe_rows = static_cast<unsigned>(chains.probe.count / chains.gadget->k())};

  // A quarter of a slice stays in an H100's second-level cache.
  const std::size_t team_bytes = plan.scratch_elements() * ring.element_bytes();
  const auto most_teams = static_cast<unsigned>(std::max<std::size_t>(1, slice_bytes() / 4 / team_bytes));
  with_log_degree(plan.ring, [&](auto log_n) {
    using Kernel = HornerChains<log_n>;
    const unsigned resident = std::max(1U, resident_blocks<Kernel>(device_));
    plan.teams = level_workers(plan.count, std::min(resident, most_teams));
    plan.team_size = device_.launches_together()
                         ? level_workers(plan.gadget.k * plan.ring.primes, resident / plan.teams)
                         : 1;
    plan.scratch = transfers_.scratch<Word>(plan.teams * team_bytes / sizeof(Word));
    if (plan.team_size == 1) return launch(device_, plan.teams, Kernel{{}, plan});
    const Buffer counters = device_pool_.take(plan.teams * Team::kCounterWords * sizeof(Word));
    plan.counters = counters.as<Word>();
    launch_together(device_, plan.teams * plan.team_size, Kernel{{}, plan});
  });
}

}  // namespace latcrypt::cuda
