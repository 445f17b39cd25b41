#include <array>

#include "backend/host/host_backend.hpp"

namespace latcrypt::host {
namespace {

/// Gathers the terms of a long sum, and hands them to `flush` in groups that a kernel can take.
template <class Item, class Flush>
class Gatherer {
 public:
  explicit Gatherer(const Flush& flush) : flush_(flush) {}

  void add(const Item& item) {
    items_[count_++] = item;
    if (count_ == kMaxTerms) finish();
  }
  void finish() {
    if (count_ != 0) flush_(std::span<const Item>(items_.data(), count_));
    count_ = 0;
  }

 private:
  const Flush& flush_;
  std::array<Item, kMaxTerms> items_{};
  std::size_t count_ = 0;
};

}  // namespace

void HostBackend::forward(Batch batch) {
  for_each_polynomial(batch, [&](std::size_t i, std::size_t j, const Prime& prime) {
    kernels_.forward(prime, batch.residues(i, j));
  });
}

void HostBackend::inverse(Batch batch) {
  for_each_polynomial(batch, [&](std::size_t i, std::size_t j, const Prime& prime) {
    kernels_.inverse(prime, batch.residues(i, j));
  });
}

void HostBackend::add(Batch out, Batch in, bool negate) {
  for_each_polynomial(out, [&](std::size_t i, std::size_t j, const Prime& prime) {
    const ScaledTerm term{in.residues(i, j), negate ? prime.p - 1 : 1};
    kernels_.scaled_sum(prime, out.residues(i, j), {&term, 1}, 0, prime.n);
  });
}

void HostBackend::multiply(Batch out, std::span<const Product> products) {
  for_each_polynomial(out, [&](std::size_t i, std::size_t j, const Prime& prime) {
    const auto flush = [&](std::span<const Term> terms) { kernels_.dot(prime, out.residues(i, j), terms); };
    Gatherer<Term, decltype(flush)> sum(flush);
    for (const Product& product : products) {
      const std::size_t columns = product.columns();
      for (std::size_t m = 0; m < product.inner; ++m) {
        sum.add({product.left.residues(i / columns * product.inner + m, j),
                 product.right.residues(m * columns + i % columns, j)});
      }
    }
    sum.finish();
  });
}

void HostBackend::combine(Batch out, std::span<const std::int64_t> scalars, Batch in, std::size_t length) {
  for_each_polynomial(out, [&](std::size_t i, std::size_t j, const Prime& prime) {
    const auto flush = [&](std::span<const ScaledTerm> terms) {
      kernels_.scaled_sum(prime, out.residues(i, j), terms, 0, length);
    };
    Gatherer<ScaledTerm, decltype(flush)> sum(flush);
    for (std::size_t m = 0; m < in.count; ++m) {
      const std::int64_t scalar = scalars[i * in.count + m];
      if (scalar != 0) sum.add({in.residues(m, j), prime.reduce_signed(scalar)});
    }
    sum.finish();
  });
}

}  // namespace latcrypt::host
