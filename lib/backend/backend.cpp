#include "backend/backend.hpp"

#include "backend/host/bit_fields.hpp"
#include "backend/host/host_backend.hpp"
#include "backend/reference/kernels.hpp"

namespace latcrypt {

void Backend::hash_to_ring(Batch out, std::span<const Stream> streams) {
  const Buffer random = allocate_host(out.ring->n() * sizeof(std::uint64_t));
  Secret<std::uint32_t> words(out.ring->words());
  for (std::size_t i = 0; i < out.count; ++i) {
    host::hash_to_element(reference::kernels(), {out.ring, words.data(), 1}, streams[i], random);
    upload(out.slice(i, 1), words);
  }
}

void Backend::add_noise_each(Batch out, const Noise& noise, std::span<const Stream> streams,
                             std::size_t length) {
  for (std::size_t i = 0; i < out.count; ++i) add_noise(out.slice(i, 1), noise, streams[i], length);
}

void Backend::multiply_gathered(Batch out, std::span<const GatheredProduct> products) {
  // A Batch has no read-only form, but multiply() only reads its factors.
  const auto factor = [&](const std::uint32_t* words) {
    return Batch{out.ring, const_cast<std::uint32_t*>(words), 1};
  };
  for (const GatheredProduct& each : products) {
    const Product product{factor(each.left), factor(each.right)};
    multiply(out.slice(each.sum, 1), {&product, 1});
  }
}

void Backend::unpack_signed(Batch out, ByteView in, unsigned bits) {
  const std::uint64_t middle = std::uint64_t{1} << (bits - 1);
  Secret<std::int64_t> values(out.count * out.ring->n());
  host::read_fields(in, values.size(), bits, 2 * middle - 1, [&](std::size_t i, std::uint64_t field) {
    values[i] = static_cast<std::int64_t>(field - middle);
  });
  add_integers(out, values, Residues(out.ring->primes().size(), 1));
}

}  // namespace latcrypt
