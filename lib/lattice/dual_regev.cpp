#include "lattice/dual_regev.hpp"

#include <cmath>

#include "backend/slices.hpp"
#include "lattice/widths.hpp"

namespace latcrypt::lattice::dual_regev {
namespace {

Packing seed_packing(const Ring& ring) { return {ring, 8 * Seed::kSize}; }

}  // namespace

// Two digits for each prime make the fewest elements at which q / 4 still clears the noise of a 1,024-bit
// schema.
const Gadget& standard_gadget() {
  static const Gadget gadget(Ring::get(2048, {1032193, 995329}), 10);
  return gadget;
}

std::size_t slot_bytes(const Ring& ring, std::size_t elements) {
  return Packing(ring).bytes(elements) + seed_packing(ring).bytes();
}

double noise_width(const Gadget& gadget, std::size_t key_elements) {
  const auto terms = static_cast<double>(gadget.ring().n() * key_elements);
  return std::sqrt(terms) * preimage_width(gadget) * Noise::binomial().width();
}

double margin(const Gadget& gadget, std::size_t key_elements) {
  return gadget.ring().q() / 4 / noise_width(gadget, key_elements);
}

Coins Address::coins(const Seed& seed) const {
  return Coins(
      Transcript("latcrypt coins").add(seed).add(scheme).add(authority).add_number(slot).add(reader).seed());
}

Encryptor::Encryptor(const Algebra& algebra, const Address& address, const Seed& seed)
    : algebra_(algebra),
      seed_(seed),
      coins_(address.coins(seed)),
      errors_(coins_.stream("e")),
      s_(algebra.uniform(coins_.stream("s"), 1)) {}

ByteView Encryptor::mask(ByteSpan slot, std::size_t first, NttView row) const {
  const Packing packing(algebra_.ring());
  require_shape(slot_bytes(algebra_.ring(), first + row.size()) <= slot.size());
  Ntt c = to_ntt(algebra_.noise(Noise::binomial(), errors_.at(first), row.size()));
  const Factors product{row, s_};
  c.add_products({&product, 1});
  const ByteSpan part = slot.subspan(packing.bytes(first), packing.bytes(row.size()));
  pack(part, c, packing);
  return part;
}

void Encryptor::seal(ByteSpan slot, NttView target) const {
  const Packing packing = seed_packing(algebra_.ring());
  Coeffs c = to_coeff(target * s_) + algebra_.encode(seed_.bytes);
  c.add_noise(Noise::binomial(), coins_.stream("e 1"), packing.length());
  pack(slot.last(packing.bytes()), c, packing);
}

Coeffs phase(NttView key, ByteView masked, ByteView slot) {
  const Algebra algebra(key.backend(), key.ring());
  const Packing packing = seed_packing(key.ring());
  const Packing whole(key.ring());
  require_shape(masked.size() == whole.bytes(key.size()));
  constexpr std::size_t kLeastTerms = 8;
  Ntt mask = Slices(key.backend(), key.size(), key.ring().element_bytes(), kLeastTerms)
                 .sum<Form::ntt>(key.ring(), 1, [&](Ntt& sum, std::size_t first, std::size_t count) {
                   const Ntt c =
                       algebra.unpack<Form::ntt>(masked.subspan(whole.bytes(first), whole.bytes(count)));
                   const Factors product{c, key.slice(first, count), count};
                   sum.add_products({&product, 1});
                 });
  return algebra.unpack<Form::coeff>(slot.last(packing.bytes()), packing) - to_coeff(std::move(mask));
}

}  // namespace latcrypt::lattice::dual_regev
