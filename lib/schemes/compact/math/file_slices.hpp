#pragma once

#include <algorithm>
#include <span>

#include "backend/slices.hpp"
#include "compact_math/authority.hpp"

namespace latcrypt::compact {

/// Cuts a batch of encryptions or ciphertexts into groups of files whose elements suit the back end together.
template <class File>
Slices slices_of_files(const AuthorityElements& key, std::span<const File> batch) {
  constexpr std::size_t kHeadElements = 3;
  constexpr std::size_t kCopies = 3;
  std::size_t wires = 0;
  for (const File& file : batch) wires = std::max(wires, file.wires.size() / key.params().wire_bytes());
  return Slices(key.algebra().backend(), batch.size(),
                kCopies * (kHeadElements + wires) * key.params().ring().element_bytes())
      .overlapped();
}

}  // namespace latcrypt::compact
