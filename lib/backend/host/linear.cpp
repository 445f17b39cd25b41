#include <algorithm>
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

constexpr std::size_t kTile = 8;

// out += scalars in, modulo prime j, for up to kTile outputs. They go through the inputs side by side, one
// group of terms at a time, so that each input is fetched from memory once.
void combine_tile(const Kernels& kernels, Batch out, std::span<const std::int64_t> scalars, Batch in,
                  std::size_t j, std::size_t length) {
  const Prime& prime = out.ring->primes()[j];
  const std::size_t stride = in.ring->words();
  const std::uint32_t* words = in.residues(0, j);
  std::array<std::size_t, kTile> next{};
  for (std::size_t band_end = kMaxTerms; band_end < in.count + kMaxTerms; band_end += kMaxTerms) {
    for (std::size_t i = 0; i < out.count; ++i) {
      if (next[i] >= std::min(band_end, in.count)) continue;
      std::array<ScaledTerm, kMaxTerms> terms;
      std::size_t count = 0;
      for (std::size_t& m = next[i]; m < in.count && count < kMaxTerms; ++m) {
        const std::int64_t scalar = scalars[i * in.count + m];
        if (scalar != 0) terms[count++] = {words + m * stride, prime.reduce_signed(scalar)};
      }
      if (count != 0) kernels.scaled_sum(prime, out.residues(i, j), {terms.data(), count}, 0, length);
    }
  }
}

// Does the same for a few positions, each of which is one long sum of integers, reduced once.
void combine_short(Batch out, std::span<const std::int64_t> scalars, Batch in, std::size_t j,
                   std::size_t length) {
  __extension__ using Int128 = __int128;
  const Prime& prime = out.ring->primes()[j];
  const std::size_t stride = in.ring->words();
  const std::uint32_t wrap = prime.multiply(prime.word, prime.word);
  for (std::size_t i = 0; i < out.count; ++i) {
    const std::int64_t* row = &scalars[i * in.count];
    for (std::size_t position = 0; position < length; ++position) {
      const std::uint32_t* words = in.residues(0, j) + position;
      std::uint32_t& result = out.residues(i, j)[position];
      Int128 sum = result;
      for (std::size_t m = 0; m < in.count; ++m) sum += Int128{row[m]} * std::int64_t{words[m * stride]};
      result = prime.add(prime.multiply(prime.reduce_signed(static_cast<std::int64_t>(sum >> 64U)), wrap),
                         prime.reduce(static_cast<std::uint64_t>(sum)));
    }
  }
}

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
    const auto flush = [&](std::span<const Term> terms) {
      kernels_.dot(prime, out.residues(i, j), out.residues(i, j), terms, /*loose=*/false);
    };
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

void HostBackend::multiply_gathered(Batch out, std::span<const GatheredProduct> products) {
  for_each_polynomial(out, [&](std::size_t i, std::size_t j, const Prime& prime) {
    const auto flush = [&](std::span<const Term> terms) {
      kernels_.dot(prime, out.residues(i, j), out.residues(i, j), terms, /*loose=*/false);
    };
    Gatherer<Term, decltype(flush)> sum(flush);
    for (auto product = std::ranges::lower_bound(products, i, {}, &GatheredProduct::sum);
         product != products.end() && product->sum == i; ++product)
      sum.add({product->left + j * prime.n, product->right + j * prime.n});
    sum.finish();
  });
}

// A constant coefficient is the mean of the slots.
void HostBackend::add_constant_terms(Batch out, Batch left, Batch right) {
  for_each_polynomial(left, [&](std::size_t i, std::size_t j, const Prime& prime) {
    const std::uint32_t sum = kernels_.inner_product(prime, {left.residues(i, j), right.residues(0, j)});
    std::uint32_t& result = *out.residues(i, j);
    result = prime.add(result, prime.multiply(sum, prime.n_inverse));
  });
}

void HostBackend::combine(Batch out, std::span<const std::int64_t> scalars, Batch in, std::size_t length) {
  const std::vector<Prime>& primes = out.ring->primes();
  const std::size_t tiles = (out.count + kTile - 1) / kTile;
  for_each(tiles * primes.size(), out.count > in.count ? out : in, [&](std::size_t task) {
    const std::size_t j = task % primes.size();
    const std::size_t first = task / primes.size() * kTile;
    const Batch tile = out.slice(first, std::min(kTile, out.count - first));
    if (length < kShortLength) return combine_short(tile, scalars.subspan(first * in.count), in, j, length);
    combine_tile(kernels_, tile, scalars.subspan(first * in.count), in, j, length);
  });
}

}  // namespace latcrypt::host
