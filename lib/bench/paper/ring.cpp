#include <array>

#include "backend/algebra.hpp"
#include "backend/open.hpp"
#include "bench/paper/experiment.hpp"
#include "bench/paper/suites.hpp"

namespace latcrypt::bench::paper {
namespace {

// The paper's residues have 60 bits, in words of 64.
constexpr unsigned kLogQ = 60;

/// A whole batch takes the first time on a Titan X, and the second on an RTX 3070 Ti.
using Microseconds = std::array<double, 2>;

struct TransformLine {
  std::size_t n;
  std::size_t count;
  Microseconds forward;
  Microseconds inverse;
};

// clang-format off
constexpr TransformLine kTable3[] = {
    {4096,    4, {16.58, 16.61},   {6.27, 6.22}},
    {4096,   16, {31.49, 17.2},    {13.0, 7.68}},
    {4096,   32, {50.26, 25.77},   {23.36, 13.59}},
    {4096,   64, {77.46, 38.28},   {30.54, 18.72}},
    {4096,  128, {130.3, 76.24},   {58.6, 33.85}},
    {8192,    4, {28.92, 18.48},   {11.25, 7.48}},
    {8192,   16, {55.44, 26.93},   {26.07, 14.01}},
    {8192,   32, {87.76, 38.82},   {36.7, 21.0}},
    {8192,   64, {134.2, 75.1},    {61.88, 35.05}},
    {8192,  128, {264.6, 136.07},  {116.41, 62.24}},
    {16384,   4, {48.49, 23.45},   {21.24, 10.03}},
    {16384,  16, {109.38, 41.17},  {41.35, 21.76}},
    {16384,  32, {187.31, 80.33},  {80.8, 36.9}},
    {16384,  64, {268.88, 139.68}, {133.95, 67.6}},
    {16384, 128, {542.13, 259.18}, {250.78, 124.26}},
};
// clang-format on

std::vector<Published> cite_transform(const Microseconds& times) {
  return {{kPubSubPaper, "3", "Titan X", times[0] / 1000},
          {kPubSubPaper, "3", "RTX 3070 Ti", times[1] / 1000}};
}

// Every element must survive the round trip, and the last must agree with the reference back end.
void measure_transforms(Runner& runner, const std::string& name, const Ring& ring, std::size_t count) {
  const Ntt slots = Algebra(runner.backend(), ring).uniform(Stream(), count);
  const Coeffs coefficients = to_coeff(Ntt(slots));
  const auto reference = open_reference();
  const bool agrees = residues(coefficients[count - 1]) ==
                      residues(to_coeff(Algebra(*reference, ring).uniform(Stream().at(count - 1), 1)));
  Coeffs plain;
  Ntt transformed;
  runner.measure({"ntt", name},
                 {.prepare = [&] { transformed = {}, plain = Coeffs(coefficients); },
                  .run = [&] { transformed = to_ntt(std::move(plain)); },
                  .check = [&] { return agrees && residues(transformed) == residues(slots); }});
  runner.measure({"inverse-ntt", name},
                 {.prepare = [&] { plain = {}, transformed = Ntt(slots); },
                  .run = [&] { plain = to_coeff(std::move(transformed)); },
                  .check = [&] { return agrees && residues(plain) == residues(coefficients); }});
}

}  // namespace

void ring_suite(Runner& runner) {
  for (const TransformLine& line : kTable3) {
    const std::string name = "n=" + std::to_string(line.n) + ",count=" + std::to_string(line.count);
    if (!runner.wants({"ntt", "inverse-ntt"}, name, /*slow=*/&line != kTable3)) continue;
    const Ring& ring = Ring::get(line.n, modulus_primes(line.n, kLogQ));
    const Work work = work_in(ring, {{Kernel::transform, line.count}});
    repeat(
        runner,
        {name,
         ring,
         kLogQ,
         {{"ntt", work, cite_transform(line.forward)}, {"inverse-ntt", work, cite_transform(line.inverse)}}},
        [&] { measure_transforms(runner, name, ring, line.count); });
  }
}

}  // namespace latcrypt::bench::paper
