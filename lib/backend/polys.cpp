#include "backend/polys.hpp"

namespace latcrypt {

Ntt to_ntt(Coeffs&& polys) {
  Coeffs in = std::move(polys);
  in.backend().forward(in.batch());
  return {in.backend(), in.ring(), in.size(), std::move(in.memory_)};
}

Coeffs to_coeff(Ntt&& polys) {
  Ntt in = std::move(polys);
  in.backend().inverse(in.batch());
  return {in.backend(), in.ring(), in.size(), std::move(in.memory_)};
}

Ntt sum_of_products(std::span<const Factors> terms) {
  const Factors& first = terms.front();
  Ntt sum(first.left.backend(), first.left.ring(), first.entries());
  sum.add_products(terms);
  return sum;
}

Coeffs constant_terms(NttView left, NttView right, const Ring& ring) {
  require_shape(left.matches(right) && right.size() == 1 &&
                ring.prime_values() == left.ring().prime_values());
  Coeffs out(left.backend(), ring, left.size());
  left.backend().add_constant_terms(out.batch(), left.batch(), right.batch());
  return out;
}

Ntt gadget_product(NttView matrix, CoeffsView in, const Gadget& gadget) {
  require_shape(matrix.matches(in) && &gadget.ring() == &in.ring() && matrix.size() % gadget.k() == 0);
  Ntt out(in.backend(), in.ring(), matrix.size() / gadget.k() * in.size());
  in.backend().gadget_product(out.batch(), matrix.batch(), in.batch(), gadget);
  return out;
}

}  // namespace latcrypt
