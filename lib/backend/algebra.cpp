#include "backend/algebra.hpp"

#include <algorithm>

#include "base/declassify.hpp"
#include "latcrypt/error.hpp"

namespace latcrypt {

Ntt Algebra::uniform(const Stream& stream, std::size_t count) const {
  Ntt out = zeros<Form::ntt>(count);
  backend_->uniform(out.batch(), stream);
  return out;
}

Coeffs Algebra::noise(const Noise& noise, const Stream& stream, std::size_t count) const {
  return std::move(zeros<Form::coeff>(count).add_noise(noise, stream));
}

Coeffs Algebra::embed(std::span<const std::int64_t> values, std::size_t count) const {
  return std::move(zeros<Form::coeff>(count).add_integers(values, Residues(ring_->primes().size(), 1)));
}

Coeffs Algebra::encode(ByteView message, std::size_t count) const {
  Secret<std::int64_t> bits(8 * message.size());
  for (std::size_t i = 0; i < bits.size(); ++i) bits[i] = (message[i / 8] >> (i % 8)) & 1;
  // q is odd, so floor(q / 2) is -1/2 modulo each prime.
  Residues half_q = ring_->prime_values();
  for (std::uint32_t& residue : half_q) residue /= 2;
  return std::move(zeros<Form::coeff>(count).add_integers(bits, half_q));
}

// A constant polynomial has its value in every slot.
Ntt Algebra::gadget_row(const Gadget& gadget) const {
  std::vector<std::uint32_t> words(gadget.k() * ring_->words());
  const Batch row{ring_, words.data(), gadget.k()};
  for (std::size_t i = 0; i < gadget.k(); ++i) {
    const Digit& digit = gadget.digits()[i];
    std::fill_n(row.residues(i, digit.prime), ring_->n(), 1U << digit.shift);
  }
  Ntt out = zeros<Form::ntt>(gadget.k());
  backend_->upload(out.batch(), words);
  return out;
}

void Algebra::unpack_into(Batch out, ByteView bytes, const Packing& packing) const {
  require_shape(&packing.ring() == ring_);
  // Whatever was packed is in range, so the verdict tells nothing about a key that is not damaged.
  if (out.count == 0 || bytes.size() != packing.bytes(out.count) ||
      !declassified(backend_->unpack(out, bytes, packing))) {
    throw Error(Cause::damaged, "it is damaged: a polynomial is out of range");
  }
}

Secret<std::int64_t> lift(CoeffsView in) {
  const Ring& ring = in.ring();
  const Secret<std::uint32_t> words = residues(in);
  Secret<std::int64_t> values(in.size() * ring.n());
  for (std::size_t i = 0; i < in.size(); ++i) {
    ring.lift(std::span(words).subspan(i * ring.words(), ring.words()),
              std::span(values).subspan(i * ring.n(), ring.n()));
  }
  return values;
}

bool within_width(CoeffsView in, double width) {
  const Secret<std::int64_t> values = lift(in);
  const double limit = width * width * static_cast<double>(values.size());
  require_shape(limit < 0x1p126);
  // A square is below 2^118, so the first borrow sets the top bit; later squares could wrap it away again.
  auto room = static_cast<Uint128>(limit);
  Uint128 borrowed = 0;
  for (const std::int64_t value : values) {
    room -= static_cast<Uint128>(value) * static_cast<Uint128>(value);
    borrowed |= room;
  }
  return borrowed >> 127U == 0;
}

Secret<std::uint64_t> round_to(std::uint64_t plaintext_modulus, CoeffsView in, std::size_t length) {
  require_shape(length <= in.ring().n());
  Secret<std::uint64_t> values(in.size() * length);
  in.backend().round(values, in.batch(), Rounder(in.ring(), plaintext_modulus));
  return values;
}

void decode(ByteSpan message, CoeffsView in) {
  require_shape(message.size() % in.size() == 0);
  const Secret<std::uint64_t> bits = round_to(2, in, 8 * message.size() / in.size());
  std::ranges::fill(message, 0);
  for (std::size_t i = 0; i < bits.size(); ++i)
    message[i / 8] |= static_cast<std::uint8_t>(bits[i] << (i % 8));
}

}  // namespace latcrypt
