#include "ring/packing.hpp"

#include <bit>
#include <stdexcept>

namespace latcrypt {

Packing::Packing(const Ring& ring, std::size_t length, unsigned dropped_bits, bool is_rounded)
    : ring_(&ring), length_(length), dropped_bits_(dropped_bits), is_rounded_(is_rounded) {
  if (length == 0 || length > ring.n() || dropped_bits >= ring.log_q() || (is_rounded && !ring.narrow())) {
    throw std::logic_error("the packing does not suit the ring");
  }
}

std::uint64_t Packing::largest(std::size_t run) const {
  if (!is_rounded_) return ring_->primes()[run].p - 1;
  return (ring_->narrow_q() - 1 + half_step()) >> dropped_bits_;
}

unsigned Packing::field_bits(std::size_t run) const {
  return static_cast<unsigned>(std::bit_width(largest(run)));
}

std::size_t Packing::bytes(std::size_t count) const {
  std::size_t each = 0;
  for (std::size_t run = 0; run < runs(); ++run) each += run_bytes(run);
  return each * count;
}

}  // namespace latcrypt
