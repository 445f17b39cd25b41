#include "cpabe/params.hpp"

#include <algorithm>
#include <string>

#include "latcrypt/error.hpp"
#include "lattice/dual_regev.hpp"
#include "lattice/security.hpp"

namespace latcrypt::cpabe {

Params Params::for_bits(std::size_t bits) {
  Params params{lattice::dual_regev::standard_gadget(), bits};
  if (bits > policy::kMaxClauseBits || params.margin() < lattice::kLeastMargin) {
    throw Error(Cause::request,
                "the schema has " + std::to_string(bits) + " attribute bits, and cpabe takes " +
                    std::to_string(policy::kMaxClauseBits) +
                    " at most, since each adds 41 to 82 kB to every clause; use kpabe, or coarser steps");
  }
  return params;
}

std::size_t Params::slot_bytes(const policy::Clause& clause) const {
  const auto free = static_cast<std::size_t>(std::ranges::count(clause, policy::kFree));
  return lattice::dual_regev::slot_bytes(gadget.ring(), key_elements() + free * gadget.k());
}

double Params::margin() const { return lattice::dual_regev::margin(gadget, key_elements()); }

}  // namespace latcrypt::cpabe
