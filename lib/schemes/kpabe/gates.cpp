#include "kpabe/gates.hpp"

namespace latcrypt::kpabe {

GateWire add_gate(const GateWire& x, const GateWire& y) {
  return {x.value + y.value, Ntt(x.b) + y.b, Ntt(x.c) + y.c};
}

// With Psi = G^-1(-B_x): B = B_y Psi, and C = y C_x + C_y Psi.
GateWire multiply_gate(const Gadget& gadget, const GateWire& x, const GateWire& y) {
  const Algebra algebra(x.b.backend(), gadget.ring());
  const std::size_t k = gadget.k();
  const Coeffs negated = to_coeff(algebra.zeros<Form::ntt>(k) - x.b);
  const Ntt pairs = gadget_product(join<Form::ntt>({y.b, y.c}), negated, gadget);

  GateWire product{x.value * y.value, algebra.zeros<Form::ntt>(k), algebra.zeros<Form::ntt>(k)};
  for (std::size_t i = 0; i < k; ++i) {
    product.b.assign(i, pairs[2 * i]);
    product.c.assign(i, pairs[2 * i + 1]);
  }
  product.c += to_ntt(algebra.embed({&y.value, 1}, 1)) * x.c;
  return product;
}

GateWire nand_gate(const Gadget& gadget, const GateWire& one, const GateWire& x, const GateWire& y) {
  const GateWire product = multiply_gate(gadget, x, y);
  return {1 - product.value, Ntt(one.b) - product.b, Ntt(one.c) - product.c};
}

}  // namespace latcrypt::kpabe
