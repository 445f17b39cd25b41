#include <algorithm>

#include "backend/algebra.hpp"
#include "backend/open.hpp"
#include "bench/suites.hpp"
#include "core/lattice.hpp"

namespace latcrypt::bench {
namespace {

/// Returns random coefficients. Element i is the same on every back end.
Coeffs operand(const Algebra& algebra, std::string_view label, std::size_t first, std::size_t count) {
  return to_coeff(algebra.uniform(Coins(Seed()).stream(label).at(first), count));
}

Coeffs ring_product(Coeffs&& a, Coeffs&& b) {
  const Ntt left = to_ntt(std::move(a));
  const Ntt right = to_ntt(std::move(b));
  return to_coeff(left * right);
}

void measure_ring(Runner& runner, std::size_t n, std::size_t primes, bool slow) {
  const std::string name = "n=" + std::to_string(n) + ",primes=" + std::to_string(primes);
  if (!runner.wants({"ntt", "multiply"}, name, slow)) return;
  // Two primes of 27 bits make the 54-bit modulus that other libraries are timed on.
  const Ring& ring = Ring::get(n, transform_primes(n, primes <= 2 ? 27 : 30, primes));
  const Algebra algebra(runner.backend(), ring);
  const auto reference_backend = open_reference();
  const Algebra reference(*reference_backend, ring);

  // A CPU works in its cache. A GPU needs a batch that fills it, and one far larger than its cache.
  const std::size_t bytes = runner.on_gpu() ? std::size_t{512} << 20U : runner.backend().slice_bytes() / 8;
  const std::size_t count = std::max<std::size_t>(1, bytes / (ring.element_bytes()));
  const Coeffs a = operand(algebra, "a", 0, count);
  const Coeffs b = operand(algebra, "b", 0, 1);
  const auto last_a = [&] { return operand(reference, "a", count - 1, 1); };

  Coeffs left;
  Ntt slots;
  runner.measure({"ntt", name, api::ring_params(ring), count},
                 {.prepare = [&] { slots = {}, left = Coeffs(a); },
                  .run = [&] { slots = to_ntt(std::move(left)); },
                  .check = [&] { return residues(slots[count - 1]) == residues(to_ntt(last_a())); }});

  // This times a single product, whose operands and result are in coefficient form.
  Coeffs right;
  Coeffs product;
  const auto expected = [&] { return ring_product(last_a(), operand(reference, "b", 0, 1)); };
  runner.measure({"multiply", name, api::ring_params(ring)},
                 {.prepare = [&] { product = {}, left = Coeffs(a[count - 1]), right = Coeffs(b); },
                  .run = [&] { product = ring_product(std::move(left), std::move(right)); },
                  .check = [&] { return residues(product) == residues(expected()); }});
}

}  // namespace

void ring_suite(Runner& runner) {
  measure_ring(runner, 512, 1, true);
  measure_ring(runner, 1024, 1, false);
  measure_ring(runner, 2048, 1, false);
  measure_ring(runner, 2048, 2, false);
  measure_ring(runner, 4096, 3, false);
  measure_ring(runner, 8192, 5, true);
  measure_ring(runner, 16384, 10, true);
}

}  // namespace latcrypt::bench
