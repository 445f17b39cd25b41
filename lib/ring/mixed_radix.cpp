#include "ring/mixed_radix.hpp"

#include <stdexcept>

namespace latcrypt {

Rounder::Rounder(const Ring& ring, std::uint64_t plaintext_modulus)
    : modulus(plaintext_modulus), count(ring.primes().size()) {
  if (modulus < 2 || modulus > std::uint64_t{1} << kMaxModulusBits) {
    throw std::logic_error("the plaintext modulus is out of range");
  }
  for (std::size_t j = 0; j < count; ++j) {
    primes[j] = static_cast<const Modulus&>(ring.primes()[j]);
    split[j] = primes[j].divide(2 * modulus);
    for (std::size_t i = 0; i < j; ++i) garner[j][i] = ring.garner(i, j);
  }
}

}  // namespace latcrypt
