#include "ring/gadget.hpp"

#include <string>

#include "latcrypt/error.hpp"

namespace latcrypt {

Gadget::Gadget(const Ring& ring, unsigned base_bits) : ring_(&ring), base_bits_(base_bits) {
  for (std::uint32_t j = 0; j < ring.primes().size(); ++j) {
    const Prime& prime = ring.primes()[j];
    if (base_bits == 0 || base_bits >= prime.bits) {
      throw Error(Cause::request, "the gadget base 2^" + std::to_string(base_bits) +
                                      " does not suit the prime " + std::to_string(prime.p));
    }
    const unsigned top = (places(j) - 1) * base_bits;
    std::uint32_t carry = 0;
    for (unsigned shift = 0; shift < top; shift += base_bits) carry += base() / 2 << shift;
    for (unsigned shift = 0; shift < top; shift += base_bits) {
      digits_.push_back({j, prime.p, carry, shift, base() - 1, base() / 2});
    }
    digits_.push_back({j, prime.p, carry, top, ~0U, 0});
  }
}

unsigned Gadget::places(std::size_t prime) const {
  return (ring_->primes()[prime].bits + base_bits_ - 1) / base_bits_;
}

double Gadget::digit_energy() const {
  double energy = 0;
  for (const Digit& digit : digits_) {
    const double range = digit.half == 0 ? static_cast<double>(digit.p) / (1U << digit.shift) : base();
    energy += range * range / 12;
  }
  return energy;
}

}  // namespace latcrypt
