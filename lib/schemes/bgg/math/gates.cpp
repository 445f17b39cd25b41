#include "bgg_math/gates.hpp"

namespace latcrypt::bgg {
namespace {

Ntt constants(NttView like, std::initializer_list<std::int64_t> values) {
  return to_ntt(Algebra(like.backend(), like.ring()).embed({values.begin(), values.size()}, values.size()));
}

// With Psi = G^-1(B_x), the product x y has B = -B_y Psi and C = y C_x - C_y Psi. One call makes both
// products with Psi, side by side, and the rows (1, 0) and (0, 1) part them without a copy for each element.
GateWire add_product(GateWire sum, std::int64_t sign, const Gadget& gadget, const GateWire& x,
                     const GateWire& y) {
  const Ntt weights = constants(x.c, {-sign, 0, -sign, sign * y.value});
  const Ntt pairs = gadget_product(join<Form::ntt>({y.b, y.c}), to_coeff(Ntt(x.b)), gadget);
  const Factors b_terms[] = {{pairs, weights.slice(0, 2), 2}};
  const Factors c_terms[] = {{pairs, weights.slice(1, 2), 2}, {x.c, weights[3]}};
  sum.value += sign * x.value * y.value;
  sum.b.add_products(b_terms);
  sum.c.add_products(c_terms);
  return sum;
}

}  // namespace

GateWire add_gate(const GateWire& x, const GateWire& y) {
  return {x.value + y.value, Ntt(x.b) + y.b, Ntt(x.c) + y.c};
}

GateWire multiply_gate(const Gadget& gadget, const GateWire& x, const GateWire& y) {
  const Ntt zeros(x.b.backend(), gadget.ring(), gadget.k());
  return add_product({0, Ntt(zeros), Ntt(zeros)}, 1, gadget, x, y);
}

GateWire nand_gate(const Gadget& gadget, const GateWire& one, const GateWire& x, const GateWire& y) {
  return add_product({1, Ntt(one.b), Ntt(one.c)}, -1, gadget, x, y);
}

Ntt nand_row(const Gadget& gadget, NttView one_b, CoeffsView operand, NttView y_b) {
  return gadget_product(y_b, operand, gadget) + one_b;
}

GateWire planned_nand_gate(const Gadget& gadget, const GateWire& one, const GateWire& x, const GateWire& y,
                           CoeffsView operand) {
  Ntt c = gadget_product(y.c, operand, gadget) + one.c;
  const Ntt weight = constants(c, {-y.value});
  const Factors terms[] = {{x.c, weight}};
  c.add_products(terms);
  return {1 - x.value * y.value, {}, std::move(c)};
}

}  // namespace latcrypt::bgg
