#include "bgg_math/params.hpp"

#include <cmath>
#include <string>

#include "bgg_math/widths.hpp"
#include "latcrypt/error.hpp"
#include "lattice/security.hpp"
#include "lattice/widths.hpp"
#include "policy/diagram.hpp"

namespace latcrypt::bgg {
namespace {

constexpr unsigned kLargestBaseBits = 7;
constexpr double kDefaultMargin = 20;
// Past this, a stored key could only be meant to waste time and memory.
constexpr std::size_t kMaxGadgetLength = 32;

double root(std::size_t x) { return std::sqrt(static_cast<double>(x)); }

void check_wires(std::size_t wires) {
  if (wires == 0 || wires > Params::kMaxWires) {
    throw Error(Cause::request, "a schema has 1 to " + std::to_string(Params::kMaxWires) + " wires");
  }
}

}  // namespace

Params Params::for_wires(std::size_t wires) {
  check_wires(wires);
  const Ring& ring = Ring::get(2048, {268369921, 134176769});
  unsigned base_bits = kLargestBaseBits;
  while (Params(Gadget(ring, base_bits), wires).margin(wires) < kDefaultMargin) --base_bits;
  return {ring, base_bits, wires};
}

Params::Params(const Ring& ring, unsigned base_bits, std::size_t wires)
    : Params(Gadget(ring, base_bits), wires) {
  check_wires(wires);
  if (lattice::security_bits(ring) < lattice::kSecurityBits) {
    throw Error(Cause::request, "the parameters give less than 128 bits of security");
  }
  if (!ring.narrow() || k() > kMaxGadgetLength || margin(wires) < lattice::kLeastMargin) {
    throw Error(Cause::request, "the parameters do not suit key-policy encryption");
  }
}

double Params::spread(std::size_t nodes) const {
  return root(nodes * (policy::kRadix - 1) * ring().n()) * std::sqrt(gadget_.digit_energy());
}

double Params::key_b_width() const { return bgg::key_b_width(gadget_); }

double Params::key_a_width() const {
  return 1.5 * key_b_width() * lattice::trapdoor_bound(gadget_) * spread(wires_);
}

double Params::wire_width() const { return bgg::wire_width(gadget_, wires_); }

unsigned Params::dropped_bits() const { return static_cast<unsigned>(std::ilogb(wire_width())) + 1; }

double Params::evaluated_width(std::size_t nodes) const {
  const double rounding_variance = std::ldexp(1, static_cast<int>(2 * dropped_bits())) / 12;
  return std::sqrt(wire_width() * wire_width() + rounding_variance) * spread(nodes);
}

double Params::margin(std::size_t nodes) const {
  const double from_a = root(ring().n() * (k() + 2)) * key_a_width() * 2 * kSigma;
  const double from_b = root(ring().n() * k()) * key_b_width() * evaluated_width(nodes);
  return ring().q() / 4 / std::sqrt(from_a * from_a + from_b * from_b);
}

}  // namespace latcrypt::bgg
