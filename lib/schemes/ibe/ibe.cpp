#include "ibe/ibe.hpp"

#include "latcrypt/error.hpp"

namespace latcrypt::ibe {
namespace {

namespace dual_regev = lattice::dual_regev;

Coins key_coins(const PublicKey& key, const Seed& secret, std::string_view identity) {
  return Coins(Transcript("latcrypt ibe keygen").add(secret).add(key.authority()).add(identity).seed());
}

lattice::Trapdoor open(const PublicKey& key, const Seed& secret) {
  return key.row().open(secret, lattice::Widths::of(key.row().gadget()));
}

// No user can have the empty identity.
Seed audit_with(const PublicKey& key, const Seed& secret, const lattice::Trapdoor& trapdoor) {
  return trapdoor.audit(key.target({}), key_coins(key, secret, {}));
}

void require_same_arithmetic(bool same) {
  if (same) return;
  throw Error(
      Cause::system,
      "floating-point arithmetic here differs from that at setup, and a key made with it could reveal the "
      "master key; use a build without fast-math options, in the default rounding mode");
}

// The rounding mode belongs to a thread, and the calling program can change it after the audit. Two sums test
// it, because on x86-64 fegetround reads the x87 unit's mode, which doubles do not use.
void require_default_rounding() {
  const volatile double one = 1;
  const volatile double tiny = 0x1p-60;
  require_same_arithmetic(one + tiny == one && one - tiny == one);
}

}  // namespace

Ntt PublicKey::target(std::string_view identity) const {
  const Coins hash(Transcript("latcrypt ibe identity").add(authority_).add(identity).seed());
  return row_.algebra().uniform(hash.stream("u"), 1);
}

Seed audit(const PublicKey& key, const Seed& trapdoor_seed) {
  require_default_rounding();
  return audit_with(key, trapdoor_seed, open(key, trapdoor_seed));
}

Issuer::Issuer(PublicKey key, const Seed& trapdoor_seed, const Seed& stored_audit)
    : public_key_(std::move(key)), secret_(trapdoor_seed), trapdoor_(open(public_key_, secret_)) {
  require_same_arithmetic(same_bytes(audit_with(public_key_, secret_, trapdoor_).bytes, stored_audit.bytes));
}

Ntt Issuer::keygen(std::string_view identity) const {
  require_shape(!identity.empty());
  require_default_rounding();
  return to_ntt(trapdoor_.preimage(public_key_.target(identity), key_coins(public_key_, secret_, identity)));
}

void encrypt(const PublicKey& key, std::size_t index, std::string_view identity, const Seed& seed,
             ByteSpan slot) {
  require_shape(slot.size() == slot_bytes(key.row().gadget()));
  const dual_regev::Encryptor encryptor(key.row().algebra(),
                                        {kScheme, key.authority(), index, bytes_of(identity)}, seed);
  encryptor.mask(slot, 0, key.row().a());
  encryptor.seal(slot, key.target(identity));
}

Coeffs phase(NttView user_key, ByteView slot) {
  require_shape(slot.size() == dual_regev::slot_bytes(user_key.ring(), user_key.size()));
  return dual_regev::phase(user_key, slot.first(Packing(user_key.ring()).bytes(user_key.size())), slot);
}

dual_regev::Decapsulated decrypt(const PublicKey& key, NttView user_key, std::size_t index,
                                 std::string_view identity, ByteView slot) {
  return dual_regev::decapsulate(phase(user_key, slot), slot, [&](const Seed& seed, ByteSpan again) {
    encrypt(key, index, identity, seed, again);
  });
}

}  // namespace latcrypt::ibe
