#include "bench/counting_backend.hpp"

#include <algorithm>

#include "base/tally.hpp"

namespace latcrypt::bench {

void CountingBackend::start() {
  tally::hashed_bytes = 0;
  tally::shifted_samples = 0;
  tally::real_coefficients = 0;
  counting_ = true;
}

Work CountingBackend::stop() {
  counting_ = false;
  work_[{Kernel::hashed_byte, nullptr}] = static_cast<double>(tally::hashed_bytes);
  work_[{Kernel::shifted_sample, nullptr}] = static_cast<double>(tally::shifted_samples);
  work_[{Kernel::real_coefficient, nullptr}] = static_cast<double>(tally::real_coefficients);
  std::erase_if(work_, [](const auto& entry) { return entry.second == 0; });
  return std::exchange(work_, {});
}

void CountingBackend::count(Kernel kernel, Batch like, std::size_t elements,
                            std::optional<std::size_t> length) {
  if (!counting_) return;
  const std::size_t n = like.ring->n();
  const std::lock_guard lock(mutex_);
  work_[{kernel, like.ring}] += static_cast<double>(elements * length.value_or(n)) / static_cast<double>(n);
}

void CountingBackend::count_sums(Batch like, std::size_t sums, std::size_t terms_each) {
  count(Kernel::product, like, sums);
  count(Kernel::next_product, like, sums * (terms_each - 1));
}

void CountingBackend::forward(Batch batch) {
  count(Kernel::transform, batch, batch.count);
  inner_.forward(batch);
}

void CountingBackend::inverse(Batch batch) {
  count(Kernel::transform, batch, batch.count);
  inner_.inverse(batch);
}

void CountingBackend::add(Batch out, Batch in, bool negate) {
  count(Kernel::scaling, out, out.count);
  inner_.add(out, in, negate);
}

void CountingBackend::multiply(Batch out, std::span<const Product> products) {
  std::size_t terms = 0;
  for (const Product& product : products) terms += product.inner;
  count_sums(out, out.count, terms);
  inner_.multiply(out, products);
}

void CountingBackend::add_constant_terms(Batch out, Batch left, Batch right) {
  count(Kernel::next_product, left, left.count);
  inner_.add_constant_terms(out, left, right);
}

void CountingBackend::combine(Batch out, std::span<const std::int64_t> scalars, Batch in,
                              std::size_t length) {
  if (counting_) {
    count(Kernel::scaling, out, scalars.size() - static_cast<std::size_t>(std::ranges::count(scalars, 0)),
          length);
  }
  inner_.combine(out, scalars, in, length);
}

void CountingBackend::gadget_product(Batch out, Batch matrix, Batch in, const Gadget& gadget) {
  count(Kernel::transform, in, in.count * gadget.k());
  count_sums(out, out.count, gadget.k());
  inner_.gadget_product(out, matrix, in, gadget);
}

void CountingBackend::horner(const Horner& chains) {
  const std::size_t k = chains.gadget->k();
  const std::size_t steps = chains.values.count * chains.steps;
  // A step takes one inverse transform and k - 1 forward ones, since the last digit follows from the others.
  // The CUDA back end transforms that digit too.
  count(Kernel::transform, chains.values, steps * k);
  count_sums(chains.values, steps, k);
  count_sums(chains.values, chains.probe.count / k * chains.columns * chains.steps, k + 1);
  inner_.horner(chains);
}

void CountingBackend::uniform(Batch out, const Stream& stream) {
  count(Kernel::uniform, out, out.count);
  inner_.uniform(out, stream);
}

void CountingBackend::add_noise(Batch out, const Noise& noise, const Stream& stream, std::size_t length) {
  const Kernel kernel = noise.kind == Noise::Kind::binomial ? Kernel::binomial : Kernel::gaussian;
  count(kernel, out, out.count * noise.levels, length);
  inner_.add_noise(out, noise, stream, length);
}

void CountingBackend::add_integers(Batch out, std::span<const std::int64_t> values, const Residues& scale) {
  count(Kernel::scaling, out, 2, values.size());  // Each value is two words.
  inner_.add_integers(out, values, scale);
}

void CountingBackend::round(std::span<std::uint64_t> out, Batch in, const Rounder& rounder) {
  count(Kernel::rounding, in, 1, out.size());
  inner_.round(out, in, rounder);
}

void CountingBackend::pack(ByteSpan out, Batch in, const Packing& packing) {
  count(Kernel::packing, in, in.count, packing.length());
  inner_.pack(out, in, packing);
}

bool CountingBackend::unpack(Batch out, ByteView in, const Packing& packing) {
  count(Kernel::unpacking, out, out.count, packing.length());
  return inner_.unpack(out, in, packing);
}

void CountingBackend::hash_to_ring(Batch out, std::span<const Stream> streams) {
  // One word of the stream serves both primes.
  count(Kernel::uniform, out, out.count, out.ring->n() / 2);
  inner_.hash_to_ring(out, streams);
}

void CountingBackend::add_noise_each(Batch out, const Noise& noise, std::span<const Stream> streams,
                                     std::size_t length) {
  const Kernel kernel = noise.kind == Noise::Kind::binomial ? Kernel::binomial : Kernel::gaussian;
  count(kernel, out, out.count * noise.levels, length);
  inner_.add_noise_each(out, noise, streams, length);
}

void CountingBackend::multiply_gathered(Batch out, std::span<const GatheredProduct> products) {
  std::size_t sums = 0;
  for (std::size_t i = 0; counting_ && i < products.size(); ++i)
    sums += std::size_t{i == 0 || products[i].sum != products[i - 1].sum};
  count(Kernel::product, out, sums);
  count(Kernel::next_product, out, products.size() - sums);
  inner_.multiply_gathered(out, products);
}

void CountingBackend::unpack_signed(Batch out, ByteView in, unsigned bits) {
  count(Kernel::unpacking, out, out.count);
  inner_.unpack_signed(out, in, bits);
}

}  // namespace latcrypt::bench
