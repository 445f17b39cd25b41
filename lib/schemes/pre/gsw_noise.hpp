#pragma once

#include "pre/params.hpp"

namespace latcrypt::pre {

/// Public bounds on a Ring-GSW ciphertext, which follow it through sums, products and hops.
struct GswNoise {
  double top = 0;        ///< The width of the noise in the top rows, which alone decrypt and re-encrypt.
  double bottom = 0;     ///< The same in the bottom rows, which count in the right factor of a product.
  double magnitude = 0;  ///< Of the plaintext's coefficients, which no operation reduces modulo 2.

  static GswNoise fresh(const Params& params);
  static GswNoise sum(const GswNoise& left, const GswNoise& right);
  static GswNoise product(const Params& params, const GswNoise& left, const GswNoise& right);
  [[nodiscard]] GswNoise after_hop(const Params& params) const;

  [[nodiscard]] bool decrypts(const Params& params) const;
};

}  // namespace latcrypt::pre
