#include "cuda/tables.hpp"

#include <algorithm>
#include <bit>

namespace latcrypt::cuda {
namespace {

// A small ring's transform is the first stretch of the last levels of a larger one. Zero twiddles everywhere
// else keep the padding at zero, and pass that stretch through the upper levels unchanged.
void append(std::vector<Multiplier>& tables, const Twiddles& twiddles, std::size_t size) {
  const std::size_t n = twiddles.values.size();
  const std::size_t start = tables.size();
  tables.resize(start + size);
  for (std::size_t groups = 1; groups < n; groups *= 2) {
    for (std::size_t i = 0; i < groups; ++i) {
      tables[start + groups * (size / n) + i] = {twiddles.values[groups + i],
                                                 twiddles.companions[groups + i]};
    }
  }
}

}  // namespace

template <class T>
const T* Tables::keep(const std::vector<T>& table) {
  T* on_card = kept_.emplace_back(pool_.take(table.size() * sizeof(T))).template as<T>();
  transfers_.send<T>(on_card, table);
  return on_card;
}

DeviceRing Tables::describe(const Ring& ring) {
  const std::size_t size = std::max(ring.n(), std::size_t{1} << kLeastLogDegree);
  std::vector<Multiplier> multipliers;
  for (const Prime& prime : ring.primes()) {
    append(multipliers, prime.forward, size);
    append(multipliers, prime.inverse, size);
  }
  const Multiplier* table = keep(multipliers);

  DeviceRing described{static_cast<unsigned>(std::countr_zero(ring.n())), 0, {}};
  for (const Prime& prime : ring.primes()) {
    const Word shift = prime.bits - 2;
    const auto barrett = static_cast<Word>((std::uint64_t{1} << (32 + shift)) / prime.p);
    described.fields[described.primes++] = {
        prime, table, table + size, Multiplier::of(prime.n_inverse, prime), shift, barrett};
    table += 2 * size;
  }
  return described;
}

const DeviceRing& Tables::of(const Ring& ring) {
  if (const auto known = rings_.find(&ring); known != rings_.end()) return known->second;
  return rings_.emplace(&ring, describe(ring)).first->second;
}

const DeviceGadget& Tables::of(const Gadget& gadget) {
  const std::pair key(&gadget.ring(), gadget.base_bits());
  if (const auto known = gadgets_.find(key); known != gadgets_.end()) return known->second;

  DeviceGadget described{keep(gadget.digits()), static_cast<unsigned>(gadget.k()), {}};
  for (std::size_t j = 0; j < gadget.ring().primes().size(); ++j) {
    described.starts[j + 1] = described.starts[j] + gadget.places(j);
  }
  return gadgets_.emplace(key, described).first->second;
}

}  // namespace latcrypt::cuda
