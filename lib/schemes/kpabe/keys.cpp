#include "kpabe/keys.hpp"

#include <cmath>

#include "kpabe/circuit.hpp"
#include "latcrypt/error.hpp"
#include "lattice/trapdoor.hpp"

namespace latcrypt::kpabe {
namespace {

Ntt public_element(const Algebra& algebra, const Seed& public_seed, std::string_view label) {
  return algebra.uniform(Coins(public_seed).stream(label), 1);
}

}  // namespace

PublicKey::PublicKey(Backend& backend, const Params& params, const Seed& public_seed, ByteView tail)
    : wires_(backend, params, public_seed),
      a_row_(lattice::public_row(public_element(wires_.algebra(), public_seed, "a"),
                                 wires_.algebra().unpack<Form::ntt>(tail))),
      beta_(public_element(wires_.algebra(), public_seed, "beta")) {
  require_shape(a_row_.size() == params.k() + 2);
}

void PublicKey::keep_rows(std::size_t limit_bytes) {
  const std::size_t bytes = params().wires() * params().k() * params().ring().words() * sizeof(std::uint32_t);
  if (kept_rows_.size() == 0 && bytes <= limit_bytes) kept_rows_ = wires_.rows(0, params().wires());
}

Authority setup(Backend& backend, const Params& params, const Seed& coins) {
  const Algebra algebra(backend, params.ring());
  Authority authority{.public_seed = Transcript("latcrypt kpabe public seed").add(coins).seed(),
                      .tail = Bytes(params.row_bytes()),
                      .trapdoor_seed = lattice::Trapdoor::choose(
                          params.gadget(), Coins(Transcript("latcrypt kpabe trapdoor").add(coins).seed()))};
  const lattice::Trapdoor trapdoor(algebra, params.gadget(), authority.trapdoor_seed,
                                   public_element(algebra, authority.public_seed, "a"));
  pack(authority.tail, trapdoor.tail());
  return authority;
}

PolicyKey keygen(const PublicKey& key, const Seed& trapdoor_seed, policy::Diagram diagram,
                 const Seed& coins) {
  const Params& params = key.params();
  const Algebra& algebra = key.wires().algebra();
  const std::size_t k = params.k();
  const lattice::Trapdoor trapdoor(algebra, params.gadget(), trapdoor_seed, key.a_row()[1]);
  if (!same_bytes(packed(trapdoor.tail()).bytes(), packed(key.a_row().slice(2, k)).bytes())) {
    throw Error(Cause::damaged, "the master key is damaged: its secret does not fit its public part");
  }
  Ntt b_f = policy_row(key.wires(), diagram);

  // alpha_A is too wide for doubles, so it is a spherical integer sample plus an ordinary preimage.
  const double narrow = lattice::preimage_width(params.gadget());
  const double wide = std::sqrt(params.key_a_width() * params.key_a_width() - narrow * narrow);
  const Coins own(Transcript("latcrypt kpabe keygen").add(coins).seed());
  Ntt alpha_a = to_ntt(algebra.noise(Noise::gaussian(wide), own.stream("alpha A"), k + 2));
  const Ntt alpha_b = to_ntt(algebra.noise(Noise::gaussian(params.key_b_width()), own.stream("alpha B"), k));
  const Ntt rest = Ntt(key.beta()) - sum_of_products({{key.a_row(), alpha_a, k + 2}, {b_f, alpha_b, k}});
  alpha_a += to_ntt(trapdoor.preimage(rest, Coins(Transcript("latcrypt kpabe preimage").add(coins).seed())));
  return {std::move(diagram), join<Form::ntt>({alpha_a, alpha_b}), std::move(b_f)};
}

}  // namespace latcrypt::kpabe
