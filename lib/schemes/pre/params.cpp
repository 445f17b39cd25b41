#include "pre/params.hpp"

#include <algorithm>
#include <cmath>

#include "base/secret.hpp"
#include "lattice/security.hpp"
#include "pre/gsw_noise.hpp"

namespace latcrypt::pre {
namespace {

// The bound allows a few more. This is how far a numerical model confirmed the product.
constexpr unsigned kMostGswHops = 16;

double variance_of(const Noise& noise) { return noise.width() * noise.width(); }

}  // namespace

const Params& Params::flooded() {
  static const Params params("flooded", Family::bv,
                             Gadget(Ring::get(4096, {1073692673, 1073668097, 1073651713}), 10), 81);
  return params;
}

const Params& Params::compact() {
  static const Params params("compact", Family::bv, Gadget(Ring::get(1024, {268369921}), 4), 0);
  return params;
}

const Params& Params::gsw() {
  static const Params params("gsw", Family::gsw, Gadget(Ring::get(2048, {134176769, 134111233}), 9), 0);
  return params;
}

Params::Params(std::string_view name, Family family, Gadget gadget, unsigned flood_bits)
    : name_(name),
      family_(family),
      gadget_(std::move(gadget)),
      flood_bits_(flood_bits),
      hop_limit_(derive_hop_limit()) {}

// Rounding adds 1/12 to a Gaussian's variance.
Noise Params::key_noise() { return Noise::gaussian(std::sqrt(kSigma * kSigma - 1.0 / 12)); }

Noise Params::flood() const { return Noise::gaussian(std::ldexp(1, static_cast<int>(flood_bits_))); }

// The noise of an encryption of zero is e v + s e_1 + e_0.
double Params::zero_variance(const Noise& noise) const {
  return (2 * static_cast<double>(ring().n()) * variance_of(key_noise()) + 1) * variance_of(noise);
}

double Params::fresh_variance() const { return zero_variance(fresh_noise()); }

double Params::digit_gain() const { return static_cast<double>(ring().n()) * gadget_.digit_energy(); }

double Params::hop_variance() const {
  const double switching = digit_gain() * zero_variance(key_noise());
  if (family_ == Family::gsw) return 2 * switching;
  if (flood_bits_ == 0) return switching;
  const double uniform = std::ldexp(1, 2 * static_cast<int>(uniform_flood_bits())) / 12;
  return switching + fresh_variance() + variance_of(flood()) + uniform;
}

double Params::widest_noise() const { return ring().q() / 4 / lattice::kLeastMargin; }

unsigned Params::derive_hop_limit() const {
  if (family_ == Family::bv) {
    const double room = widest_noise() * widest_noise() - fresh_variance();
    return static_cast<unsigned>(std::max(0.0, room / hop_variance()));
  }
  unsigned hops = 0;
  for (GswNoise noise = GswNoise::fresh(*this); hops < kMostGswHops; ++hops) {
    noise = noise.after_hop(*this);
    if (!GswNoise::product(*this, noise, noise).decrypts(*this)) break;
  }
  return hops;
}

Packing Params::c0_packing(std::size_t length) const {
  return {ring(), family_ == Family::bv ? length : ring().n()};
}

std::size_t Params::public_key_bytes() const { return Seed::kSize + Packing(ring()).bytes(); }

std::size_t Params::switch_key_bytes() const {
  return Packing(ring()).bytes((family_ == Family::bv ? 2 : 8) * k());
}

}  // namespace latcrypt::pre
