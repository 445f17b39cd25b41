#include "ipfe/decrypt.hpp"

#include "backend/slices.hpp"
#include "ipfe/slices.hpp"

namespace latcrypt::ipfe {
namespace {

// The keys of a slice share one pass over the body.
constexpr std::size_t kLeastKeys = 16;
// A sum is reduced once for so many terms.
constexpr std::size_t kLeastTerms = 8;

// Returns the first coefficients of each element, in another ring over the same primes.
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
  head_ = Algebra(backend, params.ring()).unpack<Form::ntt>(bytes.first(params.key_bytes(1)));
  body_ = bytes.subspan(params.key_bytes(1));
}

Coeffs Ciphertext::phases(const VectorKeys& key) const {
  require_shape(key.vectors.size() == key.keys.size() * params_.length());
  const Ring& ring = params_.ring_for(rows_);
  const Algebra algebra(head_.backend(), ring);
  const Packing packing(ring, rows_);
  Coeffs sums =
      Slices(algebra.backend(), params_.length(), ring.element_bytes(), kLeastTerms)
          .sum<Form::coeff>(ring, key.keys.size(), [&](Coeffs& sum, std::size_t first, std::size_t count) {
            const ByteView bytes = body_.subspan(packing.bytes(first), packing.bytes(count));
            add_weighted(sum, key.vectors, first, algebra.unpack<Form::coeff>(bytes, packing), rows_);
          });
  return std::move(sums) - (rows_ == 1 ? constant_terms(key.keys, head_, ring)
                                       : moved_to(ring, to_coeff(key.keys * head_), rows_));
}

Secret<std::int64_t> Ciphertext::products(const VectorKeys& key) const {
  const std::size_t length = params_.length();
  const std::uint64_t modulus = params_.plaintext_modulus();
  const Ring& widest = rows_ == 1 ? params_.ring_for(1) : params_.ring();
  Secret<std::int64_t> products(key.keys.size() * rows_);
  Slices(head_.backend(), key.keys.size(), widest.element_bytes(), kLeastKeys)
      .for_each([&](std::size_t first, std::size_t count) {
        const VectorKeys slice{key.vectors.subspan(first * length, count * length),
                               key.keys.slice(first, count)};
        std::ranges::transform(round_to(modulus, phases(slice), rows_), &products[first * rows_],
                               [modulus](std::uint64_t residue) { return centred(residue, modulus); });
      });
  return products;
}

}  // namespace latcrypt::ipfe
