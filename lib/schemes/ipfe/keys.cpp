#include "ipfe/keys.hpp"

#include "backend/slices.hpp"
#include "ipfe/slices.hpp"

namespace latcrypt::ipfe {
namespace {

// Each slice of the s_i is a pass over all the keys, so many keys want larger slices than the caches do.
constexpr std::size_t kSliceForManyKeys = 128;

// A key is a short integer vector, so the sums can be done modulo fewer primes than q has, and then lifted.
const Ring& ring_for_sums(const Params& params) {
  const std::size_t n = params.ring().n();
  for (std::size_t count = 1; count < std::min<std::size_t>(params.ring().primes().size(), 3); ++count) {
    const Ring& ring = Ring::get(n, transform_primes(n, kMaxPrimeBits, count));
    if (ring.q() > 2 * params.largest_key_coefficient()) return ring;
  }
  return params.ring();
}

}  // namespace

Seed public_seed_of(const Seed& master) { return Transcript("latcrypt ipfe public seed").add(master).seed(); }

Ntt public_element(const Algebra& algebra, const Seed& public_seed) {
  return algebra.uniform(Coins(public_seed).stream("a"), 1);
}

void make_public_key(ByteSpan out, Backend& backend, const Params& params, const Seed& master) {
  const Algebra algebra(backend, params.ring());
  const Ntt a = public_element(algebra, public_seed_of(master));
  const Stream s_stream = Coins(master).stream("s");
  const Stream e_stream = Coins(master).stream("e");
  Slices(backend, params.length(), 2 * params.ring().element_bytes())
      .for_each([&](std::size_t first, std::size_t count) {
        const Ntt s = to_ntt(algebra.noise(params.key_noise(), s_stream.at(first), count));
        Ntt pk = to_ntt(algebra.noise(params.key_noise(), e_stream.at(first), count));
        const Factors a_times_s{s, a};
        pk.add_products({&a_times_s, 1});
        pack(out.subspan(params.key_bytes(first), params.key_bytes(count)), pk);
      });
}

void make_vector_keys(ByteSpan out, Backend& backend, const Params& params, const Seed& master,
                      std::span<const std::int64_t> vectors) {
  const std::size_t length = params.length();
  require_shape(!vectors.empty() && vectors.size() % length == 0);
  const Algebra algebra(backend, ring_for_sums(params));
  const Stream s_stream = Coins(master).stream("s");
  Coeffs keys = algebra.zeros<Form::coeff>(vectors.size() / length);
  const std::size_t size = std::max(backend.slice_bytes() / algebra.ring().element_bytes(),
                                    std::min(keys.size(), kSliceForManyKeys));
  for_each_slice(length, size, [&](std::size_t first, std::size_t count) {
    add_weighted(keys, vectors, first, algebra.noise(params.key_noise(), s_stream.at(first), count),
                 params.ring().n());
  });

  const Algebra whole(backend, params.ring());
  Slices(backend, keys.size(), 2 * params.ring().element_bytes())
      .for_each([&](std::size_t first, std::size_t count) {
        const CoeffsView sums = keys.slice(first, count);
        pack(out.subspan(params.key_bytes(first), params.key_bytes(count)),
             to_ntt(&sums.ring() == &whole.ring() ? Coeffs(sums) : whole.embed(lift(sums), count)));
      });
}

}  // namespace latcrypt::ipfe
