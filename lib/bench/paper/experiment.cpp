#include "bench/paper/experiment.hpp"

#include <unistd.h>

#include <algorithm>

#include "bench/format.hpp"
#include "core/lattice.hpp"
#include "latcrypt/error.hpp"

namespace latcrypt::bench::paper {
namespace {

// A benchmark may take half of the host's memory, which leaves the rest to other programs.
std::size_t spare_host_bytes() {
  return static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<std::size_t>(sysconf(_SC_PAGESIZE)) /
         2;
}

// A device, unlike the host, refuses at once what it cannot hold.
bool device_holds(Backend& backend, std::size_t bytes) {
  try {
    backend.allocate(bytes);
    return true;
  } catch (const Error&) {
    return false;
  }
}

/// Returns why the row cannot run on this machine, or an empty string if it can.
std::string skip_reason(Runner& runner, const Experiment& experiment, const Row& row) {
  const double seconds = row.passes * runner.estimate_seconds(row.work);
  const std::size_t bytes = experiment.memory_bytes;
  std::string lacks_memory =
      "it needs " + scaled(static_cast<double>(bytes), {"B", "kB", "MB", "GB"}) + " of memory";
  if (bytes > spare_host_bytes()) return lacks_memory;
  if (seconds > runner.max_seconds())
    return "it needs about " + duration(1000 * seconds) + "; see --max-seconds";
  if (runner.on_gpu() && !device_holds(runner.backend(), bytes)) return lacks_memory;
  return {};
}

Spec spec_of(const Experiment& experiment, const Row& row) {
  Spec spec{.op = row.op,
            .case_name = experiment.name,
            .params = api::ring_params(experiment.ring).set("paper_log_q", experiment.paper_log_q),
            .extra = row.extra,
            .published = row.published,
            .note = row.note};
  if (experiment.ring.log_q() != experiment.paper_log_q) {
    spec.note += (spec.note.empty() ? "log q " : "; log q ") + std::to_string(experiment.ring.log_q()) +
                 " for the paper's " + std::to_string(experiment.paper_log_q);
  }
  return spec;
}

}  // namespace

const Ring& least_ring(std::size_t n, unsigned log_q, const std::function<bool(const Ring&)>& suits) {
  for (unsigned bits = log_q;; ++bits) {
    const Ring& ring = Ring::get(n, modulus_primes(n, bits));
    if (ring.log_q() >= log_q && suits(ring)) return ring;
  }
}

Gadget least_gadget(std::size_t n, unsigned log_q, unsigned base_bits,
                    const std::function<bool(const Gadget&)>& suits) {
  const auto holds_base = [&](const Prime& prime) { return base_bits < prime.bits; };
  const auto ring_suits = [&](const Ring& ring) {
    return std::ranges::all_of(ring.primes(), holds_base) && suits(Gadget(ring, base_bits));
  };
  return {least_ring(n, log_q, ring_suits), base_bits};
}

Work work_in(const Ring& ring, std::initializer_list<std::pair<Kernel, std::size_t>> amounts) {
  Work work;
  for (const auto& [kernel, amount] : amounts) work[{kernel, &ring}] += static_cast<double>(amount);
  return work;
}

void repeat(Runner& runner, const Experiment& experiment, const std::function<void()>& measure) {
  std::vector<Spec> feasible;
  for (const Row& row : experiment.rows) {
    if (!runner.wants({row.op}, experiment.name)) continue;
    if (const std::string reason = skip_reason(runner, experiment, row); reason.empty()) {
      feasible.push_back(spec_of(experiment, row));
    } else {
      runner.skip(spec_of(experiment, row), reason);
    }
  }
  if (!feasible.empty()) runner.restrict_to(std::move(feasible), measure);
}

}  // namespace latcrypt::bench::paper
