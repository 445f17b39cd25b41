#include "cuda/tables.hpp"

#include <bit>
#include <string>

#include "latcrypt/error.hpp"

namespace latcrypt::cuda {

template <class T>
const T* Tables::keep(const std::vector<T>& table) {
  T* on_card = kept_.emplace_back(pool_.take(table.size() * sizeof(T))).template as<T>();
  transfers_.send<T>(on_card, table);
  return on_card;
}

DeviceRing Tables::describe(const Ring& ring) {
  const std::size_t n = ring.n();
  if (n >> kLeastLogDegree == 0) {
    throw Error(Cause::request, "the CUDA back end needs a ring degree of at least " +
                                    std::to_string(1U << kLeastLogDegree) + ", not " + std::to_string(n));
  }
  std::vector<Multiplier> multipliers;
  for (const Prime& prime : ring.primes()) {
    for (const Twiddles* twiddles : {&prime.forward, &prime.inverse}) {
      for (std::size_t i = 0; i < n; ++i)
        multipliers.push_back({twiddles->values[i], twiddles->companions[i]});
    }
  }
  const Multiplier* table = keep(multipliers);

  DeviceRing described{static_cast<unsigned>(std::countr_zero(n)), 0, {}};
  for (const Prime& prime : ring.primes()) {
    const Word shift = prime.bits - 2;
    const auto barrett = static_cast<Word>((std::uint64_t{1} << (32 + shift)) / prime.p);
    described.fields[described.primes++] = {prime, table,  table + n, Multiplier::of(prime.n_inverse, prime),
                                            shift, barrett};
    table += 2 * n;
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
