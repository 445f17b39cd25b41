#include "bgg_math/encryptor.hpp"

#include "lattice/dual_regev.hpp"

namespace latcrypt::bgg {

Encryptor::Encryptor(const AuthorityRows& key, const Digest& authority, const policy::WireValues& values,
                     const Seed& seed)
    : key_(key),
      values_(values),
      seed_(seed),
      coins_(lattice::dual_regev::Address{"kpabe", authority, 0, values}.coins(seed)),
      s_(key.wires().algebra().uniform(coins_.stream("s"), 1)) {
  require_shape(values.size() == key.params().wires());
}

Buffer Encryptor::head() const {
  const Algebra& algebra = key_.wires().algebra();
  const Packing message = key_.params().message_packing();
  const NttView a = key_.row().a();
  const Ntt c_a = a * s_ + to_ntt(algebra.noise(Noise::gaussian(2 * kSigma), coins_.stream("e A"), a.size()));
  Coeffs c_1 = to_coeff(key_.beta() * s_) + algebra.encode(seed_.bytes);
  c_1.add_noise(Noise::gaussian(kSigma), coins_.stream("e 1"), message.length());

  Buffer out = algebra.backend().allocate_host(key_.params().head_bytes());
  pack(out.bytes().first(out.size() - message.bytes()), c_a);
  pack(out.bytes().last(message.bytes()), c_1, message);
  return out;
}

// Each e_i is independent. The papers' e_i = S_i^T e, with matrices of signs, gives s away.
void Encryptor::pack_wires(ByteSpan out, std::size_t first, std::size_t count) const {
  const Params& params = key_.params();
  const Wires& wires = key_.wires();
  const std::size_t k = params.k();
  const bool kept = key_.kept_rows().size() != 0;
  const Ntt expanded = kept ? Ntt() : wires.rows(first, count);
  const NttView b = kept ? key_.kept_rows().slice(first * k, count * k) : NttView(expanded);

  const Ntt carried = wires.carry(std::span(values_).subspan(first, count), s_);
  Coeffs c = to_coeff(sum_of_products({{carried, wires.gadget_row()}, {b, s_}}));
  c.add_noise(Noise::gaussian(params.wire_width()), coins_.stream("e wires").at(first * k));
  pack(out, c, params.wire_packing());
}

Buffer Encryptor::wires(std::size_t first, std::size_t count) const {
  Buffer out = s_.backend().allocate_host(count * key_.params().wire_bytes());
  pack_wires(out.bytes(), first, count);
  return out;
}

}  // namespace latcrypt::bgg
