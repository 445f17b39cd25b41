#include "gpv/gpv.hpp"

#include "lattice/short_vector.hpp"

namespace latcrypt::gpv {
namespace {

bool is_short(const Params& params, std::int64_t squared_norm) {
  const auto bound = static_cast<std::int64_t>(params.norm_bound());
  return squared_norm <= bound * bound;
}

}  // namespace

Sha256 message_hash(const Digest& fingerprint, const Salt& salt) {
  Sha256 hash;
  hash.update(Transcript("latcrypt gpv message").add(fingerprint).add(salt).digest());
  return hash;
}

Salt Nonce::salt() const { return Transcript("latcrypt gpv salt").add(seed).digest(); }

Ntt Verifier::target(const Digest& hash) const {
  return row_.algebra().uniform(Coins(Seed::from(hash)).stream("u"), 1);
}

Coeffs Verifier::first_element(const Digest& hash, std::span<const std::int64_t> others) const {
  const NttView rest_of_a = row_.a().slice(1, row_.a().size() - 1);
  return to_coeff(target(hash) - dot(rest_of_a, to_ntt(row_.algebra().embed(others, rest_of_a.size()))));
}

// Any vector has a first element that solves the equation, so the norm is the whole check.
bool Verifier::verify(const Digest& hash, ByteView vector) const {
  require_shape(vector.size() == params_.vector_bytes());
  const std::vector<std::int64_t> others = lattice::unpack_signed(vector, params_.field_bits());
  const Secret<std::int64_t> first = lift(first_element(hash, others));
  return is_short(params_, lattice::squared_norm(first) + lattice::squared_norm(others));
}

// The message is read after the salt is chosen, so its hash joins the hedge in sign().
Nonce Signer::nonce() const { return {hedged_seed("gpv nonce", secret_.bytes, {})}; }

Bytes Signer::sign(const Digest& hash, const Nonce& nonce) const {
  for (std::uint64_t attempt = 0;; ++attempt) {
    const Seed coins = Transcript("latcrypt gpv coins").add(nonce.seed).add(hash).add_number(attempt).seed();
    if (std::optional<Bytes> vector = try_to_sign(hash, prepare(coins))) return *std::move(vector);
  }
}

Bytes Signer::sign(const Digest& hash, lattice::Perturbation prepared) const {
  std::optional<Bytes> vector = try_to_sign(hash, std::move(prepared));
  return vector ? *std::move(vector) : sign(hash, nonce());
}

// A preimage is too long less than once in 2^64 times. It is then wiped unseen, and tells nothing about T.
std::optional<Bytes> Signer::try_to_sign(const Digest& hash, lattice::Perturbation prepared) const {
  const Params& params = verifier_.params();
  const Secret<std::int64_t> y = lift(trapdoor_.preimage(verifier_.target(hash), std::move(prepared)));
  if (!lattice::fits(y, params.field_bits()) || !is_short(params, lattice::squared_norm(y))) return {};
  return lattice::pack_signed(std::span(y).subspan(params.gadget.ring().n()), params.field_bits());
}

}  // namespace latcrypt::gpv
