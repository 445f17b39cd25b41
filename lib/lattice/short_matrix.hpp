#pragma once

#include <span>

#include "backend/algebra.hpp"
#include "lattice/fft.hpp"

namespace latcrypt::lattice {

/// Holds the trapdoor T = (e; r), two rows of k real polynomials, as slots.
class ShortMatrix {
 public:
  /// A Gram is one slot of T T*.
  struct Gram {
    double ee = 0;
    double rr = 0;
    Complex er;
  };

  /// Takes the coefficients of e, then those of r.
  ShortMatrix(const Algebra& algebra, std::span<const std::int64_t> coefficients);

  [[nodiscard]] const Fft& fft() const { return fft_; }
  [[nodiscard]] const Secret<Gram>& gram() const { return gram_; }

  /// Says whether every singular value is below `bound`.
  [[nodiscard]] bool within(double bound) const;

  /// Returns the slots of e v, then those of r v, for the coefficients of k polynomials v.
  [[nodiscard]] Secret<Complex> times(std::span<const std::int64_t> v) const;

 private:
  std::size_t n_;
  Fft fft_;
  Secret<Complex> slots_;
  Secret<Gram> gram_;
};

}  // namespace latcrypt::lattice
