#include "bench/floor.hpp"

#include <algorithm>
#include <cmath>
#include <memory>

#include "backend/algebra.hpp"
#include "bench/stopwatch.hpp"
#include "lattice/fft.hpp"
#include "lattice/integer_sampler.hpp"
#include "lattice/widths.hpp"

namespace latcrypt::bench {
namespace {

constexpr std::size_t kTerms = 8;

/// Returns the time of the fastest run, divided by `units`. The runs have a minimum duration because a kernel
/// takes microseconds: a few runs could all meet one burst of other load, or end before the other threads are
/// awake.
double best_unit_seconds(Backend& backend, std::size_t units, const std::function<void()>& action,
                         const std::function<void()>& prepare = {}) {
  constexpr int kMinRuns = 7;
  constexpr double kMinSeconds = 0.01;
  const Stopwatch watch;
  double best = HUGE_VAL;
  for (int run = 0; run < kMinRuns || watch.seconds() < kMinSeconds; ++run) {
    if (prepare) prepare();
    best = std::min(best, timed(backend, action));
  }
  return best / static_cast<double>(units);
}

double hashed_byte_seconds(Backend& backend) {
  const Bytes block(std::size_t{1} << 18U);
  const std::size_t threads = backend.threads().size();
  return best_unit_seconds(backend, threads * block.size(),
                           [&] { backend.threads().for_each(threads, [&](std::size_t) { sha256(block); }); });
}

double real_coefficient_seconds(Backend& backend) {
  constexpr std::size_t kDegree = 2048;
  const lattice::Fft fft(kDegree);
  const std::size_t count = kTerms * backend.threads().size();
  const std::vector<std::int64_t> coefficients(kDegree, 3);
  std::vector<lattice::Complex> slots(count * kDegree / 2);
  return best_unit_seconds(backend, count * kDegree, [&] {
    backend.threads().for_each(count, [&](std::size_t i) {
      fft.to_slots(coefficients, std::span(slots).subspan(i * kDegree / 2, kDegree / 2));
    });
  });
}

// One preimage draws these in order, so they are timed on one thread. The wide Gaussian sample that each one
// uses is counted separately.
double shifted_sample_seconds(Backend& backend) {
  const Algebra algebra(backend, Ring::get(2048, transform_primes(2048, 30, 1)));
  const lattice::IntegerSampler sampler(lattice::kSmoothing, 1000);
  const auto width = sampler.width(10000);
  std::unique_ptr<lattice::Draws> draws;
  const auto draw = [&] {
    for (std::size_t i = 0; i < algebra.ring().n(); ++i) draws->next(0.3, width);
  };
  return best_unit_seconds(backend, algebra.ring().n(), draw, [&] {
    draws = std::make_unique<lattice::Draws>(sampler, algebra, Stream(), 1, nullptr);
  });
}

}  // namespace

double Floor::seconds(const Work& work) {
  double total = 0;
  for (const auto& [kind, amount] : work) total += amount * unit_seconds(kind.first, kind.second);
  return total;
}

double Floor::unit_seconds(Kernel kernel, const Ring* ring) {
  if (const auto known = unit_seconds_.find({kernel, ring}); known != unit_seconds_.end())
    return known->second;
  const double measured = ring != nullptr                      ? measure(kernel, *ring)
                          : kernel == Kernel::hashed_byte      ? hashed_byte_seconds(backend_)
                          : kernel == Kernel::real_coefficient ? real_coefficient_seconds(backend_)
                                                               : shifted_sample_seconds(backend_);
  return unit_seconds_[{kernel, ring}] = measured;
}

double Floor::measure(Kernel kernel, const Ring& ring) {
  const Algebra algebra(backend_, ring);
  const std::size_t count =
      std::max<std::size_t>(kTerms, backend_.slice_bytes() / 4 / (ring.element_bytes()));
  const Ntt in = algebra.uniform(Stream(), count);
  const Ntt out(in);
  const Batch batch = out.batch();
  const auto each = [&](const std::function<void()>& action) {
    return best_unit_seconds(backend_, count, action);
  };
  const std::vector<Product> products(kTerms, {in.batch(), in[0].batch()});
  const Packing packing(ring);

  switch (kernel) {
    case Kernel::transform:
      return each([&] { backend_.forward(batch); });
    case Kernel::product:
      return each([&] { backend_.multiply(batch, {products.data(), 1}); });
    case Kernel::next_product:
      return std::max(0.0, each([&] { backend_.multiply(batch, products); }) -
                               unit_seconds(Kernel::product, &ring)) /
             (kTerms - 1);
    case Kernel::scaling: {
      const std::vector<std::int64_t> scalars(count * kTerms, 3);
      return each([&] { backend_.combine(batch, scalars, in.slice(0, kTerms).batch(), ring.n()); }) / kTerms;
    }
    case Kernel::uniform:
      return each([&] { backend_.uniform(batch, Stream()); });
    case Kernel::binomial:
      return each([&] { backend_.add_noise(batch, Noise::binomial(), Stream(), ring.n()); });
    case Kernel::gaussian:
      return each([&] { backend_.add_noise(batch, Noise::gaussian(kSigma), Stream(), ring.n()); });
    case Kernel::packing: {
      const Buffer bytes = packed(in);
      return each([&] { backend_.pack(bytes.bytes(), batch, packing); });
    }
    case Kernel::unpacking: {
      const Buffer bytes = packed(in);
      return each([&] { static_cast<void>(backend_.unpack(batch, bytes.bytes(), packing)); });
    }
    default: {
      std::vector<std::uint64_t> rounded(count * ring.n());
      return each([&] { backend_.round(rounded, batch, Rounder(ring, 2)); });
    }
  }
}

}  // namespace latcrypt::bench
