#include "cpabe/cpabe.hpp"

#include <vector>

#include "backend/slices.hpp"

namespace latcrypt::cpabe {
namespace {

namespace dual_regev = lattice::dual_regev;

// Returns the numbers of the rows that a clause allows, in order: one for a required bit, both for a free
// one. A key's bits are a clause with none free.
std::vector<std::size_t> allowed_rows(const policy::Clause& clause) {
  std::vector<std::size_t> numbers;
  for (std::size_t i = 0; i < clause.size(); ++i) {
    if (clause[i] != 1) numbers.push_back(2 * i);
    if (clause[i] != 0) numbers.push_back(2 * i + 1);
  }
  return numbers;
}

/// This class expands the rows B that a clause allows, a few at a time.
class AllowedRows {
 public:
  AllowedRows(const PublicKey& key, const policy::Clause& clause)
      : key_(key), numbers_(allowed_rows(clause)) {
    require_shape(clause.size() == key.params().bits);
  }

  [[nodiscard]] Slices slices() const {
    const Gadget& gadget = key_.params().gadget;
    return {key_.row().algebra().backend(), numbers_.size(), 2 * gadget.k() * gadget.ring().element_bytes()};
  }
  [[nodiscard]] Ntt expand(std::size_t first, std::size_t count) const {
    return key_.rows(std::span(numbers_).subspan(first, count));
  }
  /// Returns how many elements of (A, B...) come before a row.
  [[nodiscard]] std::size_t place(std::size_t row) const {
    return key_.row().a().size() + row * key_.params().gadget.k();
  }

 private:
  const PublicKey& key_;
  std::vector<std::size_t> numbers_;
};

// Returns C_A, and for each bit the part of the slot that the key multiplies.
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

// In the paper's algorithm 7, the omega_i are spherical, and omega_A is a preimage of what they leave of
// beta.
UserKey keygen(const PublicKey& key, const lattice::Trapdoor& trapdoor, const policy::Bits& bits,
               const Seed& coins) {
  const Algebra& algebra = key.row().algebra();
  const Noise spherical = Noise::gaussian(lattice::preimage_width(key.params().gadget));
  const Coins own(coins);
  const Stream stream = own.stream("omega");

  UserKey user{bits, algebra.zeros<Form::ntt>(key.params().key_elements())};
  const AllowedRows rows(key, bits);
  const auto draw = [&](Ntt& taken, std::size_t first, std::size_t count) {
    const Ntt b = rows.expand(first, count);
    const Ntt omega = to_ntt(algebra.noise(spherical, stream.at(rows.place(first)), b.size()));
    taken += dot(b, omega);
    user.omega.assign(rows.place(first), omega);
  };
  const auto rest = [&] { return Ntt(key.beta()) - rows.slices().sum<Form::ntt>(algebra.ring(), 1, draw); };
  user.omega.assign(0, to_ntt(trapdoor.preimage_of(rest, own)));
  return user;
}

// The paper's algorithm 8 is dual-Regev encryption to beta, under A and every row that the clause allows.
void encrypt(const PublicKey& key, std::size_t index, const policy::Clause& clause, const Seed& seed,
             ByteSpan slot, const OnWritten& written) {
  require_shape(slot.size() == key.params().slot_bytes(clause));
  const dual_regev::Encryptor encryptor(key.row().algebra(), {kScheme, key.authority(), index, clause}, seed);
  written(encryptor.mask(slot, 0, key.row().a()));
  const AllowedRows rows(key, clause);
  rows.slices().for_each([&](std::size_t first, std::size_t count) {
    written(encryptor.mask(slot, rows.place(first), rows.expand(first, count)));
  });
  encryptor.seal(slot, key.beta());
}

// This is the paper's algorithm 9. A key's bits are not secret, so they may choose the parts.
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
