#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "backend/algebra.hpp"

namespace latcrypt::ipfe {

/// Calls body(first, count) for each slice of `total` items, in order.
template <class Body>
void for_each_slice(std::size_t total, std::size_t size, const Body& body) {
  for (std::size_t first = 0; first < total; first += size) body(first, std::min(size, total - first));
}

/// Adds one slice of weighted sums: sum k gains `terms`, weighted by the entries of vector k from `first` on.
/// Only so many `positions` count.
inline void add_weighted(Coeffs& sums, std::span<const std::int64_t> vectors, std::size_t first,
                         CoeffsView terms, std::size_t positions) {
  const std::size_t length = vectors.size() / sums.size();
  std::vector<std::int64_t> weights;
  if (terms.size() != length) {
    weights.resize(sums.size() * terms.size());
    for (std::size_t k = 0; k < sums.size(); ++k)
      std::copy_n(&vectors[k * length + first], terms.size(), &weights[k * terms.size()]);
    vectors = weights;
  }
  sums.add_combinations(vectors, terms, positions);
}

}  // namespace latcrypt::ipfe
