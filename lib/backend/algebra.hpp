#pragma once

#include "backend/polys.hpp"

namespace latcrypt {

/// An Algebra makes a scheme's polynomials, in one ring on one back end. It is cheap to copy.
class Algebra {
 public:
  Algebra(Backend& backend, const Ring& ring) : backend_(&backend), ring_(&ring) {}

  [[nodiscard]] Backend& backend() const { return *backend_; }
  [[nodiscard]] const Ring& ring() const { return *ring_; }

  template <Form F>
  [[nodiscard]] Polys<F> zeros(std::size_t count) const {
    return {*backend_, *ring_, count};
  }

  /// Element i reads stream.at(i). The residues are taken as the transform form.
  [[nodiscard]] Ntt uniform(const Stream& stream, std::size_t count) const;
  [[nodiscard]] Coeffs noise(const Noise& noise, const Stream& stream, std::size_t count) const;
  /// Makes `count` elements whose first values.size() / count coefficients are these.
  [[nodiscard]] Coeffs embed(std::span<const std::int64_t> values, std::size_t count) const;
  /// Coefficient i is floor(q / 2) times bit i of the message, lowest bit of each byte first. Each of the
  /// `count` elements takes an equal share of the bytes.
  [[nodiscard]] Coeffs encode(ByteView message, std::size_t count = 1) const;
  /// Returns the row G, which has k elements.
  [[nodiscard]] Ntt gadget_row(const Gadget& gadget) const;

  /// Throws Cause::damaged unless `bytes` are whole, valid elements.
  template <Form F>
  [[nodiscard]] Polys<F> unpack(ByteView bytes, const Packing& packing) const {
    Polys<F> out = zeros<F>(bytes.size() / packing.bytes());
    unpack_into(out.batch(), bytes, packing);
    return out;
  }
  template <Form F>
  [[nodiscard]] Polys<F> unpack(ByteView bytes) const {
    return unpack<F>(bytes, Packing(*ring_));
  }

 private:
  void unpack_into(Batch out, ByteView bytes, const Packing& packing) const;

  Backend* backend_;
  const Ring* ring_;
};

// The functions below bring elements from a back end to the host.

template <Form F>
void pack(ByteSpan out, View<F> in, const Packing& packing) {
  require_shape(&packing.ring() == &in.ring() && out.size() == packing.bytes(in.size()));
  in.backend().pack(out, in.batch(), packing);
}

template <Form F>
void pack(ByteSpan out, View<F> in) {
  pack(out, in, Packing(in.ring()));
}

/// Packs whole elements into host memory that is wiped after use.
template <Form F>
Buffer packed(View<F> in) {
  Buffer out = in.backend().allocate_host(Packing(in.ring()).bytes(in.size()));
  pack(out.bytes(), in);
  return out;
}

/// Returns each element's n residues for each prime in turn.
template <Form F>
Secret<std::uint32_t> residues(View<F> in) {
  Secret<std::uint32_t> words(in.size() * in.ring().words());
  in.backend().download(words, in.batch());
  return words;
}

/// Returns each element's n coefficients, in (-q/2, q/2). Needs a narrow ring.
Secret<std::int64_t> lift(CoeffsView in);

/// Says whether the root mean square of all the coefficients is at most `width`, in constant time. Needs a
/// narrow ring.
[[nodiscard]] bool within_width(CoeffsView in, double width);

/// Returns floor(K x / q + 1/2) mod K, for the first `length` coefficients x of each element.
Secret<std::uint64_t> round_to(std::uint64_t plaintext_modulus, CoeffsView in, std::size_t length);

/// Undoes Algebra::encode under noise below q / 4.
void decode(ByteSpan message, CoeffsView in);

}  // namespace latcrypt
