#pragma once

#include <memory>
#include <vector>

#include "backend/backend.hpp"

namespace latcrypt::test {

/// What a conformance program tests. Each program defines it once.
struct Subjects {
  std::vector<std::unique_ptr<Backend>> backends;
  std::vector<const Ring*> rings;
};

const Subjects& subjects();

/// A ring of the `count` largest suitable primes below 2^bits.
inline const Ring* ring_of(std::size_t n, unsigned bits, std::size_t count) {
  return &Ring::get(n, transform_primes(n, bits, count));
}

}  // namespace latcrypt::test
