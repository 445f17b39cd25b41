#pragma once

#include <cstddef>
#include <string_view>

#include "backend/noise.hpp"
#include "ring/gadget.hpp"
#include "ring/packing.hpp"

// The schemes follow Sahu and Rohloff, "Accelerating Lattice based Proxy Re-Encryption schemes on GPUs". A
// plaintext is a polynomial modulo 2. Every variance here is that of one coefficient of the noise, which must
// stay below q / 4.
namespace latcrypt::pre {

enum class Family { bv, gsw };

class Params {
 public:
  static const Params& flooded();
  static const Params& compact();
  static const Params& gsw();

  /// Checks nothing, so that the paper's own sets can be timed. Files hold only the three above.
  Params(std::string_view name, Family family, Gadget gadget, unsigned flood_bits);

  [[nodiscard]] std::string_view name() const { return name_; }
  [[nodiscard]] Family family() const { return family_; }
  [[nodiscard]] const Ring& ring() const { return gadget_.ring(); }
  [[nodiscard]] const Gadget& gadget() const { return gadget_; }
  [[nodiscard]] std::size_t k() const { return gadget_.k(); }
  /// Returns the base-2 logarithm of the flood's width, or 0 if there is no flood.
  [[nodiscard]] unsigned flood_bits() const { return flood_bits_; }

  /// The noise of keys and re-encryption keys sets the hop limit, so it is no wider than kSigma needs.
  static Noise key_noise();
  /// Ciphertexts are many and their own noise hardly counts, so they take the cheapest sampler.
  static Noise fresh_noise() { return Noise::binomial(); }
  /// The flood is this Gaussian plus a uniform integer of so many bits. Both need flood_bits().
  [[nodiscard]] Noise flood() const;
  [[nodiscard]] unsigned uniform_flood_bits() const { return flood_bits_ - 3; }

  /// Returns the variance in a row of a fresh ciphertext.
  [[nodiscard]] double fresh_variance() const;
  /// Returns the variance that a hop adds, the flood included. For Ring-GSW it applies to the top rows.
  [[nodiscard]] double hop_variance() const;
  /// A gadget product with one element multiplies the variance of k rows by this factor.
  [[nodiscard]] double digit_gain() const;
  /// Returns the width of the widest noise that still decrypts reliably.
  [[nodiscard]] double widest_noise() const;
  /// A ciphertext decrypts reliably after this many hops. For Ring-GSW, so does the product of two such.
  [[nodiscard]] unsigned hop_limit() const { return hop_limit_; }

  /// A ciphertext has this many rows (c_0, c_1).
  [[nodiscard]] std::size_t rows() const { return family_ == Family::bv ? 1 : 2 * k(); }
  /// BV sends only the coefficients of c_0 that carry the plaintext's `length` bits.
  [[nodiscard]] Packing c0_packing(std::size_t length) const;

  // These sizes are in bytes.
  [[nodiscard]] std::size_t c0_bytes(std::size_t length) const { return c0_packing(length).bytes(rows()); }
  [[nodiscard]] std::size_t c1_bytes() const { return Packing(ring()).bytes(rows()); }
  /// A public key holds the seed of a, then b.
  [[nodiscard]] std::size_t public_key_bytes() const;
  [[nodiscard]] std::size_t switch_key_bytes() const;

 private:
  [[nodiscard]] double zero_variance(const Noise& noise) const;
  [[nodiscard]] unsigned derive_hop_limit() const;

  std::string_view name_;
  Family family_;
  Gadget gadget_;
  unsigned flood_bits_;
  unsigned hop_limit_;
};

}  // namespace latcrypt::pre
