#pragma once

#include <array>

#include "backend/algebra.hpp"

namespace latcrypt::pre {

/// A ciphertext is made of rows (c_0, c_1). Under the secret s, a row's phase is c_0 + s c_1.
template <Form F>
struct Rows {
  Polys<F> c0;
  Polys<F> c1;
};

/// This class splits matrices of two columns. A product with a unit vector does a whole batch at once.
class Columns {
 public:
  explicit Columns(const Algebra& algebra)
      : identity_(to_ntt(algebra.embed(std::array<std::int64_t, 4>{1, 0, 0, 1}, 4))) {}

  /// Returns (1, 0) or (0, 1).
  [[nodiscard]] NttView unit(std::size_t column) const { return identity_.slice(2 * column, 2); }
  [[nodiscard]] Ntt take(NttView pairs, std::size_t column) const {
    return sum_of_products({{pairs, unit(column), 2}});
  }
  [[nodiscard]] Rows<Form::ntt> split(NttView pairs) const { return {take(pairs, 0), take(pairs, 1)}; }

 private:
  Ntt identity_;
};

}  // namespace latcrypt::pre
