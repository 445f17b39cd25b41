#include "bgg_math/keys.hpp"

#include <cmath>

#include "bgg_math/circuit.hpp"

namespace latcrypt::bgg {

AuthorityRows::AuthorityRows(Backend& backend, const Params& params, ByteView lattice_key)
    : wires_(backend, params, Seed::from(lattice_key.first(Seed::kSize))),
      row_(backend, params.gadget(), lattice_key),
      beta_(row_.algebra().uniform(row_.public_coins().stream("beta"), 1)) {}

void AuthorityRows::keep_rows(std::size_t limit_bytes) {
  const std::size_t bytes = params().wires() * params().k() * params().ring().element_bytes();
  if (kept_rows_.size() == 0 && bytes <= limit_bytes) kept_rows_ = wires_.rows(0, params().wires());
}

lattice::Authority setup(Backend& backend, const Params& params, const Seed& coins) {
  return lattice::make_authority(backend, params.gadget(), lattice::Widths::of(params.gadget()), coins);
}

PolicyKey keygen(const AuthorityRows& key, const Seed& trapdoor_seed, policy::Diagram diagram,
                 const Seed& coins) {
  const Params& params = key.params();
  const Algebra& algebra = key.wires().algebra();
  const std::size_t k = params.k();
  const lattice::Trapdoor trapdoor = key.row().open(trapdoor_seed, lattice::Widths::of(params.gadget()));

  // alpha_A is too wide for doubles, so it is a spherical integer sample plus an ordinary preimage.
  const double narrow = lattice::preimage_width(params.gadget());
  const double wide = std::sqrt(params.key_a_width() * params.key_a_width() - narrow * narrow);
  const Coins own(Transcript("latcrypt kpabe keygen").add(coins).seed());
  Ntt alpha_a = to_ntt(algebra.noise(Noise::gaussian(wide), own.stream("alpha A"), k + 2));
  const Ntt alpha_b = to_ntt(algebra.noise(Noise::gaussian(params.key_b_width()), own.stream("alpha B"), k));
  Ntt b_f;
  const auto rest = [&] {
    b_f = policy_row(key.wires(), diagram);
    return Ntt(key.beta()) - sum_of_products({{key.row().a(), alpha_a, k + 2}, {b_f, alpha_b, k}});
  };
  alpha_a +=
      to_ntt(trapdoor.preimage_of(rest, Coins(Transcript("latcrypt kpabe preimage").add(coins).seed())));
  return {std::move(diagram), join<Form::ntt>({alpha_a, alpha_b}), std::move(b_f)};
}

}  // namespace latcrypt::bgg
