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

/// Returns the ring of degree n with the least log q, from `log_q` up, that `suits` accepts.
const Ring& least_ring(std::size_t n, unsigned log_q, const std::function<bool(const Ring&)>& suits);
/// Searches the same rings for a gadget in base 2^base_bits that `suits` accepts.
Gadget least_gadget(std::size_t n, unsigned log_q, unsigned base_bits,
                    const std::function<bool(const Gadget&)>& suits);

/// Returns the work of passing so many elements of this ring through each kernel.
Work work_in(const Ring& ring, std::initializer_list<std::pair<Kernel, std::size_t>> amounts);

/// A row is one operation of an experiment.
struct Row {
  std::string op;
  Work work;  ///< One pass takes roughly this much.
  std::vector<Published> published{};
  file::Value extra{};
  std::string note{};
  /// The warm-up and one timed run are a pass each, as is any preparation that costs as much.
  unsigned passes = 2;
};

/// An experiment is one parameter set of a paper.
struct Experiment {
  std::string name;
  const Ring& ring;
  unsigned paper_log_q;
  std::vector<Row> rows;
  std::size_t memory_bytes = 0;  ///< It is 0 where the need is too small to matter.
};

/// Lists the selected rows that would exceed the memory or the time as skipped. If any remain, calls
/// `measure`, with the runner restricted to them.
void repeat(Runner& runner, const Experiment& experiment, const std::function<void()>& measure);

}  // namespace latcrypt::bench::paper
