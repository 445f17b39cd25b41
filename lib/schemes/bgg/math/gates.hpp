#pragma once

#include "backend/algebra.hpp"

// The papers' own evaluation, gate by gate, with signed digits ("Implementation and Evaluation of a
// Lattice-Based Key-Policy ABE Scheme"). Its noise multiplies with depth, so files use diagrams; this is for
// comparison with it.
namespace latcrypt::bgg {

/// A wire of a circuit: its public row B, and C = (value G + B) s + noise. Both are k wide.
struct GateWire {
  std::int64_t value;
  Ntt b;
  Ntt c;
};

GateWire add_gate(const GateWire& x, const GateWire& y);

/// The noise of y grows by a gadget product, and that of x by y's value.
GateWire multiply_gate(const Gadget& gadget, const GateWire& x, const GateWire& y);

/// 1 - x y, where `one` is a wire of value 1.
GateWire nand_gate(const Gadget& gadget, const GateWire& one, const GateWire& x, const GateWire& y);

// A fixed policy splits nand_gate in two. `operand` is B_x, as coefficients.

/// Its row B, which depends on no ciphertext.
Ntt nand_row(const Gadget& gadget, NttView one_b, CoeffsView operand, NttView y_b);
/// Its value and C. No wire here needs or gets a row.
GateWire planned_nand_gate(const Gadget& gadget, const GateWire& one, const GateWire& x, const GateWire& y,
                           CoeffsView operand);

}  // namespace latcrypt::bgg
