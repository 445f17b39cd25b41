#include "ipfe/decrypt.hpp"

#include <bit>

#include "ipfe/slices.hpp"

namespace latcrypt::ipfe {
namespace {

// The keys of a slice share one pass over the body.
constexpr std::size_t kLeastSlice = 16;

// The first coefficients of each element, in another ring over the same primes.
Coeffs moved_to(const Ring& ring, Coeffs in, std::size_t length) {
  if (&in.ring() == &ring) return in;
  const Packing packing(in.ring(), length);
  const Buffer bytes = in.backend().allocate_host(packing.bytes(in.size()));
  pack(bytes.bytes(), in, packing);
  return Algebra(in.backend(), ring).unpack<Form::coeff>(bytes.bytes(), Packing(ring, length));
}

std::int64_t centred(std::uint64_t residue, std::uint64_t modulus) {
  return static_cast<std::int64_t>(residue - (modulus & (0 - ((modulus / 2 - residue) >> 63U))));
}

}  // namespace

Ciphertext::Ciphertext(Backend& backend, const Params& params, ByteView bytes, std::size_t rows)
    : params_(params), rows_(rows) {
  require_shape(bytes.size() == params.ciphertext_bytes(rows));
  const std::size_t head_bytes = params.key_bytes(1);
  const Ring& small = Ring::get(std::max(std::bit_ceil(rows), kMinDegree), params.ring().prime_values());
  head_ = Algebra(backend, params.ring()).unpack<Form::ntt>(bytes.first(head_bytes));
  body_ = Algebra(backend, small).unpack<Form::coeff>(bytes.subspan(head_bytes), Packing(small, rows));
}

Coeffs Ciphertext::phases(const VectorKeys& key) const {
  require_shape(key.vectors.size() == key.keys.size() * params_.length());
  return combine(key.vectors, body_, rows_) - moved_to(body_.ring(), to_coeff(key.keys * head_), rows_);
}

Secret<std::int64_t> Ciphertext::products(const VectorKeys& key) const {
  const std::size_t length = params_.length();
  const std::uint64_t modulus = params_.plaintext_modulus();
  const std::size_t size = std::max(slice_size({head_.backend(), head_.ring()}), kLeastSlice);
  Secret<std::int64_t> products(key.keys.size() * rows_);
  for_each_slice(key.keys.size(), size, [&](std::size_t first, std::size_t count) {
    const VectorKeys slice{key.vectors.subspan(first * length, count * length), key.keys.slice(first, count)};
    std::ranges::transform(round_to(modulus, phases(slice), rows_), &products[first * rows_],
                           [modulus](std::uint64_t residue) { return centred(residue, modulus); });
  });
  return products;
}

}  // namespace latcrypt::ipfe
