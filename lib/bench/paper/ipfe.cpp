#include "bench/paper/ipfe.hpp"

#include "backend/algebra.hpp"
#include "bench/paper/experiment.hpp"
#include "bench/paper/suites.hpp"
#include "bench/suites/cases.hpp"

namespace latcrypt::bench::paper {
namespace {

constexpr const char* kIpfePaper =
    "cuFE: High Performance Privacy Preserving Support Vector Machine with Inner-Product Functional "
    "Encryption";

struct Set {
  const char* name;
  ipfe::Bounds bounds;
  std::size_t n;
  unsigned log_q;
};

constexpr Set kTable1[] = {{"set=low", {64, 2, 2}, 2048, 66},
                           {"set=medium", {785, 4, 16}, 4096, 86},
                           {"set=high", {1024, 32, 32}, 8192, 101}};

struct IpfeLine {
  const char* op;
  double cpu_ms;
  double gpu_ms;
};

constexpr IpfeLine kTable6[] = {{"setup", 1261.15, 36.82},
                                {"keygen", 17.13, 0.11},
                                {"encrypt", 810.66, 20.25},
                                {"decrypt", 17.97, 0.96},
                                {"decrypt-591", 22786.21, 687.97}};

std::vector<Published> cite_ipfe(const char* table, double cpu_ms, double gpu_ms, bool transfers) {
  return {{kIpfePaper, table, "Intel i7-9700F", cpu_ms},
          {kIpfePaper, table, "NVIDIA RTX 2060", gpu_ms, transfers}};
}

void repeat_set(Runner& runner, const Set& set) {
  const Ring& ring = least_ring(set.n, set.log_q, [&](const Ring& tried) {
    return ipfe::Params(tried, set.bounds).decrypts_exactly();
  });
  const std::size_t length = set.bounds.length;
  // Each row needs a public key, which costs more than the row itself.
  const Work work = work_in(ring, {{Kernel::gaussian, 2 * length}, {Kernel::transform, 2 * length}});
  Experiment experiment{set.name, ring, set.log_q, {}, 6 * length * ring.element_bytes()};
  for (const IpfeLine& line : kTable6) {
    Row row{.op = line.op, .work = work, .published = ipfe_times(line.op, set.bounds), .passes = 3};
    if (row.op == "decrypt-591") {
      if (row.published.empty()) continue;
      row.work[{Kernel::scaling, &ring}] = 591.0 * static_cast<double>(length) / row.passes;
    }
    experiment.rows.push_back(row);
  }
  repeat(runner, experiment, [&] { ipfe_case(runner, set.name, ipfe::Params(ring, set.bounds)); });
}

// Table 3 gives millions of samples a second, but no width, so the width is that of the medium set's keys.
void repeat_sampler(Runner& runner) {
  constexpr std::size_t kDegree = 4096;
  constexpr std::size_t kElements = 256;
  constexpr double kWidth = 225.14;
  constexpr double kThousands = kDegree * kElements / 1000.0;
  const std::string name = "samples=" + std::to_string(kDegree * kElements);
  if (!runner.wants({"gaussian"}, name)) return;

  const Ring& ring = Ring::get(kDegree, modulus_primes(kDegree, kMaxPrimeBits));
  const Algebra algebra(runner.backend(), ring);
  Coeffs samples;
  const Trial trial{
      .prepare = [&] { samples = algebra.zeros<Form::coeff>(kElements); },
      .run = [&] { samples.add_noise(Noise::gaussian(kWidth), Stream()); },
      .check = [&] { return within_width(samples, 1.01 * kWidth) && !within_width(samples, 0.99 * kWidth); }};
  const Row row{"gaussian", work_in(ring, {{Kernel::gaussian, kElements}}),
                cite_ipfe("3", kThousands / 30.59, kThousands / 131.26, /*transfers=*/false)};
  repeat(runner, {name, ring, ring.log_q(), {row}}, [&] { runner.measure({"gaussian", name}, trial); });
}

}  // namespace

std::vector<Published> ipfe_times(std::string_view op, const ipfe::Bounds& bounds) {
  if (bounds.length != kTable1[1].bounds.length) return {};
  for (const IpfeLine& line : kTable6) {
    if (line.op == op) return cite_ipfe("6", line.cpu_ms, line.gpu_ms, /*transfers=*/true);
  }
  return {};
}

void ipfe_suite(Runner& runner) {
  for (const Set& set : kTable1) {
    const bool slow = &set != kTable1;
    if (runner.wants({"setup", "keygen", "encrypt", "decrypt", "decrypt-591"}, set.name, slow)) {
      repeat_set(runner, set);
    }
  }
  repeat_sampler(runner);
}

}  // namespace latcrypt::bench::paper
