#pragma once

#include <functional>
#include <string>
#include <vector>

#include "bench/runner.hpp"
#include "ring/modulus_primes.hpp"

namespace latcrypt::bench::paper {

inline constexpr const char* kGpuPaper =
    "Implementation and Evaluation of a Lattice-Based Key-Policy ABE Scheme";
inline constexpr const char* kPubSubPaper =
    "A Lattice-based Publish-Subscribe Communication Protocol using Accelerated Homomorphic Encryption "
    "Primitives";

/// The ring of degree n with the least log q, from `log_q` up, that `suits` accepts.
const Ring& least_ring(std::size_t n, unsigned log_q, const std::function<bool(const Ring&)>& suits);
/// The same, for a gadget in base 2^base_bits.
Gadget least_gadget(std::size_t n, unsigned log_q, unsigned base_bits,
                    const std::function<bool(const Gadget&)>& suits);

/// So many elements of this ring through each kernel.
Work work_in(const Ring& ring, std::initializer_list<std::pair<Kernel, std::size_t>> amounts);

/// One operation of an experiment.
struct Row {
  std::string op;
  Work work;  ///< Roughly that of one pass.
  std::vector<Published> published{};
  file::Value extra{};
  std::string note{};
  /// The warm-up and one timed run, and any preparation that costs as much.
  unsigned passes = 2;
};

/// One parameter set of a paper.
struct Experiment {
  std::string name;
  const Ring& ring;
  unsigned paper_log_q;
  std::vector<Row> rows;
  std::size_t memory_bytes = 0;  ///< 0 where it is too little to matter.
};

/// Lists the selected rows that would exceed the memory or the time as skipped. If any remain, calls
/// `measure`, with the runner confined to them.
void repeat(Runner& runner, const Experiment& experiment, const std::function<void()>& measure);

}  // namespace latcrypt::bench::paper
