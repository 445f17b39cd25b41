#pragma once

#include <cstddef>

#include "compact_math/params.hpp"

// These types say where the polynomials lie in packed bytes, so that the mathematics counts no offset.
namespace latcrypt::compact {

template <class Span>
struct PackedPublicKey {
  PackedPublicKey(const Params& params, Span bytes)
      : seed(bytes.first(Seed::kSize)), a_prime(bytes.subspan(Seed::kSize)) {
    require_shape(bytes.size() == params.public_key_bytes());
  }

  Span seed;
  Span a_prime;
};

template <class Span>
struct PackedHead {
  PackedHead(const Params& params, Span bytes) {
    require_shape(bytes.size() == params.head_bytes());
    a_s = bytes.first(params.a_packing().bytes());
    a_prime_s = bytes.subspan(a_s.size(), params.wire_bytes());
    u_s = bytes.subspan(a_s.size() + a_prime_s.size());
  }

  Span a_s;
  Span a_prime_s;
  Span u_s;
};

/// An edge stores the factors of a, a' and H(wire).
template <class Span>
struct PackedEdge {
  PackedEdge(const Params& params, Span bytes) {
    require_shape(bytes.size() == params.edge_bytes());
    a = bytes.first(params.ring().n() / 8 * params.wide_bits());
    a_prime = bytes.subspan(a.size(), params.ring().n() / 8 * params.narrow_bits());
    wire = bytes.subspan(a.size() + a_prime.size());
  }

  Span a;
  Span a_prime;
  Span wire;
};

/// Returns record i of adjacent records of one size: a wire of a ciphertext, or an edge of a key.
template <class Span>
Span record(Span records, std::size_t size, std::size_t i) {
  require_shape((i + 1) * size <= records.size());
  return records.subspan(i * size, size);
}

}  // namespace latcrypt::compact
