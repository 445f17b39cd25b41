#pragma once

#include "bgg_math/node.hpp"
#include "bgg_math/path.hpp"

// One pass over a diagram from the terminals up. A node's Psi are used as they are made, and never kept.
namespace latcrypt::bgg {

/// Every node's row (the papers' EvalPK).
NodeRows all_rows(const Wires& wires, const policy::Diagram& diagram);

/// B_f, the root's row. Only rows that a node still needs are kept.
Ntt policy_row(const Wires& wires, const policy::Diagram& diagram);

/// C_f = (f(x) G + B_f) s + noise, in the same pass and the same memory (EvalPK and EvalCT together).
Ntt policy_ciphertext(const Wires& wires, const policy::Diagram& diagram, const policy::WireValues& values,
                      const WireSource& source);

}  // namespace latcrypt::bgg
