#pragma once

#include <memory>
#include <vector>

#include "backend/backend.hpp"

namespace latcrypt::test {

/// Each conformance program defines once which back ends and rings it tests.
struct Subjects {
  std::vector<std::unique_ptr<Backend>> backends;
  std::vector<const Ring*> rings;
};

const Subjects& subjects();

/// Returns a ring of the `count` largest suitable primes below 2^bits.
inline const Ring* ring_of(std::size_t n, unsigned bits, std::size_t count) {
  return &Ring::get(n, transform_primes(n, bits, count));
}

}  // namespace latcrypt::test
