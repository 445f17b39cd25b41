#include "cuda/self_test.hpp"

#include <array>

#include "backend/gather.hpp"

namespace latcrypt::cuda {
namespace {

/// Encrypts wires, and reads them back after rounding.
Ntt sample_wires(const Algebra& algebra, NttView row) {
  const std::array<std::int64_t, 4> scalars{3, -5, 0, 1};
  const std::array<std::uint8_t, 2> message{0x5a, 0xc3};
  Coeffs wires = to_coeff(combine(scalars, row.slice(0, 2)) * row.slice(2, 2));
  wires.add_noise(Noise::gaussian(0x1p15), Stream{});
  wires += join<Form::coeff>({algebra.encode(message, 2), algebra.noise(Noise::binomial(), Stream{}, 2)});
  const Packing rounded = Packing::rounded(algebra.ring(), algebra.ring().n(), 14);
  Bytes bytes(rounded.bytes(wires.size()));
  pack(bytes, wires, rounded);
  return to_ntt(algebra.unpack<Form::coeff>(bytes, rounded));
}

/// Evaluates as a changing policy does, and then as a fixed one does.
Ntt evaluate_wires(const Algebra& algebra, const Gadget& gadget, NttView row, NttView wires) {
  Ntt value = algebra.zeros<Form::ntt>(1);
  const Ntt trace = algebra.zeros<Form::ntt>(1);
  algebra.backend().horner({&gadget, 2, 1, wires.slice(0, 3).batch(), row.batch(), value.batch(),
                            wires.batch(), row[0].batch(), trace.batch()});
  const Factors term{row, wires, row.size()};
  value.add_products(std::array{term, term, term, term});
  return std::move(value) + trace;
}

/// Uses the operations that serve a batch of compact ciphertexts.
Coeffs gather_wires(const Algebra& algebra, NttView factor) {
  constexpr unsigned kKeyBits = 17;
  const std::array streams{Stream{}.at(1)};
  const Ntt hashed = hash_to_ring(algebra, streams);
  const Buffer fields = packed(hashed);
  const std::array elements{ByteView(fields.bytes().first(algebra.ring().n() / 8 * kKeyBits))};
  const Ntt key = to_ntt(unpack_signed(algebra, elements, kKeyBits));
  Sums<Form::ntt> sums(algebra);
  sums.add(0, hashed, key);
  sums.add(0, factor, key);
  return with_noise(to_coeff(sums.first(1)), Noise::binomial(), streams, algebra.ring().n());
}

}  // namespace

Bytes self_test_answer(Backend& backend) {
  const Ring& ring = Ring::get(2048, {268369921, 134176769});
  const Algebra algebra(backend, ring);
  const Gadget gadget(ring, 14);
  const Ntt row = algebra.uniform(Stream{}, gadget.k());
  const Coeffs gathered =
      gather_wires(algebra, evaluate_wires(algebra, gadget, row, sample_wires(algebra, row)));

  const std::size_t packed_bytes = Packing(ring).bytes();
  Bytes answer(packed_bytes + Seed::kSize);
  pack<Form::ntt>(ByteSpan(answer).first(packed_bytes), gadget_product(row, gathered, gadget));
  decode(ByteSpan(answer).last(Seed::kSize), gathered);
  return answer;
}

}  // namespace latcrypt::cuda
