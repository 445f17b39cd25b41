#pragma once

#include "backend/algebra.hpp"

namespace latcrypt::ipfe {

/// Gives coefficient 0 of each of some fixed elements times r, without their inverse transforms.
///
/// That coefficient is the mean of the product's slots. So each element is cut into pieces that pass for
/// elements of a small ring: there, one matrix product adds the pieces up, and a small transform takes the
/// mean.
class ConstantTerms {
 public:
  explicit ConstantTerms(NttView elements);

  /// Elements of the small ring, of which only coefficient 0 has a meaning.
  [[nodiscard]] Coeffs times(NttView r) const;

 private:
  Ntt pieces_;
};

}  // namespace latcrypt::ipfe
