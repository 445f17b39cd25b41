#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "backend/algebra.hpp"

namespace latcrypt::ipfe {

/// How many elements suit the back end at a time.
inline std::size_t slice_size(const Algebra& algebra) {
  const std::size_t element_bytes = algebra.ring().words() * sizeof(std::uint32_t);
  return std::max<std::size_t>(algebra.backend().slice_bytes() / element_bytes, 1);
}

/// Calls body(first, count) for each slice of `total` elements.
template <class Body>
void for_each_slice(std::size_t total, std::size_t size, const Body& body) {
  for (std::size_t first = 0; first < total; first += size) body(first, std::min(size, total - first));
}

}  // namespace latcrypt::ipfe
