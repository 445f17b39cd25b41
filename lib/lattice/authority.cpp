#include "lattice/authority.hpp"

#include "latcrypt/error.hpp"

namespace latcrypt::lattice {
namespace {

Coins coins_in(ByteView lattice_key) { return Coins(Seed::from(lattice_key.first(Seed::kSize))); }

Ntt uniform_a(const Algebra& algebra, const Coins& coins) { return algebra.uniform(coins.stream("a"), 1); }

}  // namespace

std::size_t lattice_key_bytes(const Gadget& gadget) {
  return Seed::kSize + Packing(gadget.ring()).bytes(gadget.k());
}

Authority make_authority(Backend& backend, const Gadget& gadget, const Widths& widths, const Seed& coins) {
  const Algebra algebra(backend, gadget.ring());
  const Coins own(coins);
  Authority authority{Bytes(lattice_key_bytes(gadget)), Trapdoor::choose(algebra, gadget, own, widths)};
  const ByteSpan key = authority.lattice_key;
  own.stream("public seed").fill(key.first(Seed::kSize));
  const Ntt a = uniform_a(algebra, coins_in(key));
  pack(key.subspan(Seed::kSize), Trapdoor(algebra, gadget, authority.trapdoor_seed, a, widths).tail());
  return authority;
}

PublicRow::PublicRow(Backend& backend, const Gadget& gadget, ByteView lattice_key)
    : algebra_(backend, gadget.ring()),
      gadget_(gadget),
      public_coins_(coins_in(lattice_key)),
      a_(public_row(uniform_a(algebra_, public_coins_),
                    algebra_.unpack<Form::ntt>(lattice_key.subspan(Seed::kSize)))) {
  require_shape(a_.size() == gadget.k() + 2);
}

Trapdoor PublicRow::open(const Seed& trapdoor_seed, const Widths& widths) const {
  Trapdoor trapdoor(algebra_, gadget_, trapdoor_seed, a_[1], widths);
  if (!same_bytes(packed(trapdoor.tail()).bytes(), packed(a_.slice(2, gadget_.k())).bytes())) {
    throw Error(Cause::damaged, "the key is damaged: its secret does not fit its public part");
  }
  return trapdoor;
}

}  // namespace latcrypt::lattice
