#include "cpabe/cpabe.hpp"

#include <algorithm>
#include <vector>

namespace latcrypt::cpabe {
namespace {

namespace dual_regev = lattice::dual_regev;

// The rising numbers of the rows that a clause allows: one for a required bit, both for a free one. A key's
// bits are a clause with none free.
std::vector<std::size_t> allowed_rows(const policy::Clause& clause) {
  std::vector<std::size_t> numbers;
  for (std::size_t i = 0; i < clause.size(); ++i) {
    if (clause[i] != 1) numbers.push_back(2 * i);
    if (clause[i] != 0) numbers.push_back(2 * i + 1);
  }
  return numbers;
}

// Calls use(first, B) for a few rows at a time. `first` counts the elements of (A, B...) before them.
template <class Use>
void for_each_slice(const PublicKey& key, const policy::Clause& clause, const Use& use) {
  require_shape(clause.size() == key.params().bits);
  const std::vector<std::size_t> numbers = allowed_rows(clause);
  const Algebra& algebra = key.row().algebra();
  const std::size_t k = key.params().gadget.k();
  const std::size_t row_bytes = k * algebra.ring().words() * sizeof(std::uint32_t);
  const std::size_t slice = std::max<std::size_t>(1, algebra.backend().slice_bytes() / row_bytes);
  for (std::size_t done = 0; done < numbers.size(); done += slice) {
    const Ntt b = key.rows(std::span(numbers).subspan(done, std::min(slice, numbers.size() - done)));
    use(key.row().a().size() + done * k, NttView(b));
  }
}

// C_A, and for each bit the part that meets the key.
Bytes parts_for(const Params& params, const policy::Bits& bits, const policy::Clause& clause, ByteView slot) {
  const Packing packing(params.gadget.ring());
  const std::size_t row_bytes = packing.bytes(params.gadget.k());
  std::size_t at = packing.bytes(params.gadget.k() + 2);
  Bytes parts(slot.data(), &slot[at]);
  parts.reserve(packing.bytes(params.key_elements()));
  for (std::size_t i = 0; i < clause.size(); ++i) {
    const bool free = clause[i] == policy::kFree;
    const ByteView part = slot.subspan(at + (free ? bits[i] * row_bytes : 0), row_bytes);
    parts.insert(parts.end(), part.begin(), part.end());
    at += free ? 2 * row_bytes : row_bytes;
  }
  return parts;
}

}  // namespace

PublicKey::PublicKey(Backend& backend, const Params& params, ByteView lattice_key, const Digest& authority)
    : params_(params),
      row_(backend, params.gadget, lattice_key),
      authority_(authority),
      beta_(row_.algebra().uniform(row_.public_coins().stream("beta"), 1)),
      row_stream_(row_.public_coins().stream("B")) {}

Ntt PublicKey::rows(std::span<const std::size_t> numbers) const {
  const std::size_t k = params_.gadget.k();
  Ntt b = row_.algebra().zeros<Form::ntt>(numbers.size() * k);
  // Adjacent rows have adjacent streams, so each run of them is one call.
  for (std::size_t first = 0, end = 1; first < numbers.size(); first = end++) {
    while (end < numbers.size() && numbers[end] == numbers[end - 1] + 1) ++end;
    b.backend().uniform(b.slice(first * k, (end - first) * k).batch(), row_stream_.at(numbers[first] * k));
  }
  return b;
}

// Algorithm 7: the omega_i are spherical, and omega_A is a preimage of what they leave of beta.
UserKey keygen(const PublicKey& key, const lattice::Trapdoor& trapdoor, const policy::Bits& bits,
               const Seed& coins) {
  const Algebra& algebra = key.row().algebra();
  const Noise spherical = Noise::gaussian(lattice::preimage_width(key.params().gadget));
  const Coins own(coins);
  const Stream stream = own.stream("omega");

  UserKey user{bits, algebra.zeros<Form::ntt>(key.params().key_elements())};
  Ntt rest(key.beta());
  for_each_slice(key, bits, [&](std::size_t first, NttView b) {
    const Ntt omega = to_ntt(algebra.noise(spherical, stream.at(first), b.size()));
    rest -= dot(b, omega);
    user.omega.assign(first, omega);
  });
  user.omega.assign(0, to_ntt(trapdoor.preimage(rest, own)));
  return user;
}

// Algorithm 8: dual-Regev encryption to beta, under A and every row that the clause allows.
void encrypt(const PublicKey& key, std::size_t index, const policy::Clause& clause, const Seed& seed,
             ByteSpan slot) {
  require_shape(slot.size() == key.params().slot_bytes(clause));
  const dual_regev::Encryptor encryptor(key.row().algebra(), {kScheme, key.authority(), index, clause}, seed);
  encryptor.mask(slot, 0, key.row().a());
  for_each_slice(key, clause, [&](std::size_t first, NttView b) { encryptor.mask(slot, first, b); });
  encryptor.seal(slot, key.beta());
}

// Algorithm 9. A key's bits are not secret, so they may choose the parts.
Coeffs phase(const Params& params, const UserKey& user, const policy::Clause& clause, ByteView slot) {
  require_shape(clause.size() == params.bits && user.bits.size() == params.bits &&
                slot.size() == params.slot_bytes(clause));
  return dual_regev::phase(user.omega, parts_for(params, user.bits, clause, slot), slot);
}

dual_regev::Decapsulated decrypt(const PublicKey& key, const UserKey& user, std::size_t index,
                                 const policy::Clause& clause, ByteView slot) {
  return dual_regev::decapsulate(
      phase(key.params(), user, clause, slot), slot,
      [&](const Seed& seed, ByteSpan again) { encrypt(key, index, clause, seed, again); });
}

}  // namespace latcrypt::cpabe
