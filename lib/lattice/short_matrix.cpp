#include "lattice/short_matrix.hpp"

namespace latcrypt::lattice {

ShortMatrix::ShortMatrix(const Algebra& algebra, std::span<const std::int64_t> coefficients)
    : n_(algebra.ring().n()), fft_(n_), slots_(coefficients.size() / 2), gram_(n_ / 2) {
  algebra.backend().threads().for_each(coefficients.size() / n_, [&](std::size_t i) {
    fft_.to_slots(coefficients.subspan(i * n_, n_), std::span(slots_).subspan(i * n_ / 2, n_ / 2));
  });
  const std::size_t row = slots_.size() / 2;
  for (std::size_t at = 0; at < row; at += gram_.size()) {
    for (std::size_t j = 0; j < gram_.size(); ++j) {
      const Complex e = slots_[at + j];
      const Complex r = slots_[row + at + j];
      gram_[j].ee += e.squared_magnitude();
      gram_[j].rr += r.squared_magnitude();
      gram_[j].er = gram_[j].er + e * r.conjugate();
    }
  }
}

// bound^2 I - T T* must be positive definite in every slot. A matrix that is kept takes every branch one way.
bool ShortMatrix::within(double bound) const {
  const double square = bound * bound;
  for (const Gram& slot : gram_) {
    if (slot.ee >= square || (square - slot.ee) * (square - slot.rr) <= slot.er.squared_magnitude())
      return false;
  }
  return true;
}

Secret<Complex> ShortMatrix::times(std::span<const std::int64_t> v) const {
  const std::size_t size = n_ / 2;
  const std::size_t row = slots_.size() / 2;
  Secret<Complex> product(2 * size);
  Secret<Complex> factor(size);
  for (std::size_t at = 0; at < row; at += size) {
    fft_.to_slots(v.subspan(2 * at, n_), factor);
    for (std::size_t j = 0; j < size; ++j) {
      product[j] = product[j] + slots_[at + j] * factor[j];
      product[size + j] = product[size + j] + slots_[row + at + j] * factor[j];
    }
  }
  return product;
}

}  // namespace latcrypt::lattice
