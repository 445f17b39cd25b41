#include "compact_math/authority.hpp"

#include <array>

#include "backend/gather.hpp"
#include "base/declassify.hpp"
#include "compact_math/layout.hpp"
#include "latcrypt/error.hpp"

namespace latcrypt::compact {
namespace {

Ntt expand_a_and_u(const Algebra& algebra, ByteView public_seed) {
  const Stream stream = Coins(Seed::from(public_seed)).stream("a and u");
  return hash_to_ring(algebra, std::array{stream.at(0), stream.at(1)});
}

}  // namespace

lattice::Authority setup(Backend& backend, const Params& params, const Seed& coins) {
  const Algebra algebra(backend, params.ring());
  const Coins own(coins);
  lattice::Authority authority{Bytes(params.public_key_bytes()),
                               lattice::CompactTrapdoor::choose(algebra, own)};
  const PackedPublicKey<ByteSpan> key(params, authority.lattice_key);
  own.stream("public seed").fill(key.seed);
  const Ntt a_and_u = expand_a_and_u(algebra, key.seed);
  pack(key.a_prime, lattice::CompactTrapdoor(algebra, authority.trapdoor_seed, a_and_u[0]).a_prime());
  return authority;
}

Digest authority_of(const Params& params, ByteView lattice_key) {
  return Transcript("latcrypt compact authority").add_number(params.path()).add(lattice_key).digest();
}

AuthorityElements::AuthorityElements(Backend& backend, const Params& params, ByteView lattice_key,
                                     std::size_t cache_bytes)
    : params_(params),
      algebra_(backend, params.ring()),
      authority_(authority_of(params, lattice_key)),
      hashed_(cache_bytes / params.ring().element_bytes()) {
  if (lattice_key.size() != params.public_key_bytes())
    throw Error(Cause::damaged, "the key is damaged: its public part has the wrong size");
  const PackedPublicKey key(params, lattice_key);
  a_and_u_ = expand_a_and_u(algebra_, key.seed);
  a_prime_ = algebra_.unpack<Form::ntt>(key.a_prime);
}

Stream AuthorityElements::stream_of(const Wire& wire) const {
  Bytes encoded;
  wire.encode(encoded);
  return {Transcript("latcrypt compact wire").add(authority_).add(encoded).seed()};
}

std::vector<AuthorityElements::Hashed> AuthorityElements::hash(std::span<const Wire> wires) const {
  return hashed_.get(wires, [this](std::span<const Wire> missing) {
    std::vector<Stream> streams;
    for (const Wire& wire : missing) streams.push_back(stream_of(wire));
    return hash_to_ring(algebra_, streams);
  });
}

MasterKey::MasterKey(const AuthorityElements& public_key, const Seed& trapdoor_seed)
    : public_key_(&public_key),
      seed_(trapdoor_seed),
      trapdoor_(public_key.algebra(), trapdoor_seed, public_key.a()) {
  // A sound key always passes, so the verdict tells nothing about it.
  if (!declassified(same_bytes(packed(trapdoor_.a_prime()).bytes(), packed(public_key.a_prime()).bytes())))
    throw Error(Cause::damaged, "the key is damaged: its secret does not fit its public part");
}

}  // namespace latcrypt::compact
