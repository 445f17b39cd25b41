#pragma once

#include "pre/params.hpp"

namespace latcrypt::pre {

/// These public bounds follow a Ring-GSW ciphertext through sums, products and hops.
struct GswNoise {
  double top = 0;        ///< This is the noise's width in the top rows, which alone decrypt and re-encrypt.
  double bottom = 0;     ///< This is its width in the bottom rows, which count in a product's right factor.
  double magnitude = 0;  ///< This bounds the plaintext's coefficients, which no operation reduces modulo 2.

  static GswNoise fresh(const Params& params);
  static GswNoise sum(const GswNoise& left, const GswNoise& right);
  static GswNoise product(const Params& params, const GswNoise& left, const GswNoise& right);
  [[nodiscard]] GswNoise after_hop(const Params& params) const;

  [[nodiscard]] bool decrypts(const Params& params) const;
};

}  // namespace latcrypt::pre
