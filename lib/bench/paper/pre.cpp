#include <array>
#include <span>

#include "bench/paper/experiment.hpp"
#include "bench/paper/suites.hpp"
#include "bench/suites/cases.hpp"
#include "pre/gsw_noise.hpp"

namespace latcrypt::bench::paper {
namespace {

constexpr const char* kPrePaper = "Accelerating Lattice based Proxy Re-Encryption schemes on GPUs";

/// The first time is from table 3, on a GTX 1050, and the second from table 4, on a Titan RTX.
using Milliseconds = std::array<double, 2>;

struct PreLine {
  std::size_t n;
  unsigned log_q;
  Milliseconds encrypt;
  Milliseconds decrypt;
  Milliseconds reencrypt;
};

// clang-format off
constexpr PreLine kBv[] = {
    {512,  18, {2.14, 4.16}, {0.46, 0.47}, {0.29, 0.31}},
    {1024, 18, {2.18, 4.04}, {0.52, 0.57}, {0.45, 0.4}},
    {2048, 19, {2.21, 4.24}, {0.55, 0.61}, {0.85, 0.69}},
    {4096, 19, {2.28, 4.3},  {0.66, 0.63}, {1.26, 0.72}},
    {8192, 20, {2.76, 4.99}, {1.18, 0.68}, {2.76, 1.3}},
};

constexpr PreLine kGsw[] = {
    {1024, 25, {3.92, 4.75},  {0.6, 0.62},  {39.75, 35.46}},
    {2048, 26, {5.34, 5.22},  {0.55, 0.67}, {61.18, 49.5}},
    {4096, 27, {9.85, 7.98},  {0.63, 0.71}, {118.86, 87.24}},
    {8192, 28, {19.89, 12.2}, {1.08, 0.71}, {259.02, 166.67}},
};
// clang-format on

std::vector<Published> cite_pre(const Milliseconds& times) {
  return {{kPrePaper, "3", "GTX 1050", times[0]}, {kPrePaper, "4", "Titan RTX", times[1]}};
}

// One hop is timed, but two are required, since the noise formulas take a third off the variance of a digit
// in base 2.
bool survives_a_hop(const pre::Params& params) {
  if (params.family() == pre::Family::bv) return params.hop_limit() >= 2;
  return pre::GswNoise::fresh(params).after_hop(params).after_hop(params).decrypts(params);
}

void repeat_lines(Runner& runner, pre::Family family, std::span<const PreLine> lines) {
  const auto params_for = [&](const Gadget& gadget) { return pre::Params("paper", family, gadget, 0); };
  for (const PreLine& line : lines) {
    const std::string name = "n=" + std::to_string(line.n);
    if (!runner.wants({"encrypt", "reencrypt", "decrypt"}, name, /*slow=*/&line != lines.data())) continue;
    const pre::Params params = params_for(least_gadget(
        line.n, line.log_q, 1, [&](const Gadget& gadget) { return survives_a_hop(params_for(gadget)); }));
    const std::size_t digits = 2 * params.rows() * params.k();
    const Work crypt = work_in(params.ring(), {{Kernel::transform, 6 * params.rows()}});
    const Work hop =
        work_in(params.ring(), {{Kernel::transform, digits}, {Kernel::next_product, 2 * digits}});
    const std::vector<Row> rows{{"encrypt", crypt, cite_pre(line.encrypt)},
                                {"reencrypt", hop, cite_pre(line.reencrypt)},
                                {"decrypt", crypt, cite_pre(line.decrypt)}};
    repeat(runner, {name, params.ring(), line.log_q, rows}, [&] { pre_case(runner, name, params); });
  }
}

}  // namespace

void pre_bv_suite(Runner& runner) { repeat_lines(runner, pre::Family::bv, kBv); }

void pre_gsw_suite(Runner& runner) { repeat_lines(runner, pre::Family::gsw, kGsw); }

}  // namespace latcrypt::bench::paper
