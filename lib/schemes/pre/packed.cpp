#include "pre/packed.hpp"

#include "backend/slices.hpp"
#include "pre/bv.hpp"
#include "pre/gsw.hpp"

namespace latcrypt::pre {
namespace {

template <Form F>
Rows<F> unpack_rows(const Algebra& algebra, const Params& params, const Packed& in) {
  return {algebra.unpack<F>(in.c0, params.c0_packing(in.length)), algebra.unpack<F>(in.c1)};
}

template <Form F>
void pack_rows(const Packed& out, const Params& params, const Rows<F>& rows) {
  pack(out.c0, rows.c0, params.c0_packing(out.length));
  pack(out.c1, rows.c1);
}

Slices slices_of(Backend& backend, const Params& params, std::size_t count) {
  return {backend, count, 2 * params.rows() * params.ring().element_bytes()};
}

void reencrypt_slice(const Packed& out, const SwitchKey& key, const Packed& in, const Coins& coins,
                     std::size_t first) {
  const Params& params = key.recipient.params();
  const Algebra& algebra = key.recipient.algebra();
  if (params.family() == Family::gsw) {
    return pack_rows(out, params, gsw::reencrypt(key, unpack_rows<Form::ntt>(algebra, params, in)));
  }
  bv::Ciphertext rows = unpack_rows<Form::coeff>(algebra, params, in);
  if (params.flood_bits() == 0) return pack_rows(out, params, bv::reencrypt(key, std::move(rows)));
  pack_rows(out, params,
            bv::reencrypt_flooding(key, std::move(rows), in.length, RowCoins::from(coins).at(first),
                                   coins.stream("flood").at(first)));
}

}  // namespace

Packed Packed::slice(std::size_t first, std::size_t size) const {
  require_shape(first + size <= count);
  const auto cut = [&](ByteSpan all) {
    const std::size_t each = all.size() / count;
    return all.subspan(first * each, size * each);
  };
  return {size, length, cut(c0), cut(c1)};
}

PackedBuffer::PackedBuffer(Backend& backend, const Params& params, std::size_t ciphertexts, std::size_t bits)
    : Packed{ciphertexts, bits, {}, {}},
      memory_(backend.allocate_host(ciphertexts * (params.c0_bytes(bits) + params.c1_bytes()))) {
  c0 = memory_.bytes().first(count * params.c0_bytes(length));
  c1 = memory_.bytes().subspan(c0.size());
}

void encrypt(const Packed& out, const EncryptionKey& key, ByteView plaintexts, const Seed& coins) {
  const Params& params = key.params();
  const std::size_t each = out.length / 8;
  require_shape(plaintexts.size() == out.count * each);
  const RowCoins all = RowCoins::from(Coins(coins));
  slices_of(key.algebra().backend(), params, out.count).for_each([&](std::size_t first, std::size_t size) {
    Coeffs encoded = key.algebra().encode(plaintexts.subspan(first * each, size * each), size);
    const RowCoins own = all.at(first * params.rows());
    if (params.family() == Family::bv) {
      pack_rows(out.slice(first, size), params, bv::encrypt(key, encoded, out.length, own));
    } else {
      pack_rows(out.slice(first, size), params, gsw::encrypt(key, std::move(encoded), own));
    }
  });
}

Coeffs phase(const DecryptionKey& key, const Packed& in) {
  const Params& params = key.params();
  if (params.family() == Family::bv)
    return bv::phase(key, unpack_rows<Form::coeff>(key.algebra(), params, in));
  return gsw::phase(key, unpack_rows<Form::ntt>(key.algebra(), params, in));
}

void decrypt(ByteSpan plaintexts, const DecryptionKey& key, const Packed& in) {
  const std::size_t each = in.length / 8;
  require_shape(plaintexts.size() == in.count * each);
  slices_of(key.s().backend(), key.params(), in.count).for_each([&](std::size_t first, std::size_t size) {
    decode(plaintexts.subspan(first * each, size * each), phase(key, in.slice(first, size)));
  });
}

Ntt switch_matrix(const DecryptionKey& delegator, const EncryptionKey& recipient, const Seed& coins) {
  const auto make = recipient.params().family() == Family::bv ? bv::switch_matrix : gsw::switch_matrix;
  return make(delegator, recipient, RowCoins::from(Coins(coins)));
}

void reencrypt(const Packed& out, const SwitchKey& key, const Packed& in, const Seed& coins) {
  require_shape(out.count == in.count && out.length == in.length);
  slices_of(key.matrix.backend(), key.recipient.params(), in.count)
      .for_each([&](std::size_t first, std::size_t size) {
        reencrypt_slice(out.slice(first, size), key, in.slice(first, size), Coins(coins), first);
      });
}

void add(const Packed& out, Backend& backend, const Params& params, const Packed& left, const Packed& right) {
  const Algebra algebra(backend, params.ring());
  slices_of(backend, params, out.count).for_each([&](std::size_t first, std::size_t size) {
    const auto rows = [&](const Packed& in) {
      return unpack_rows<Form::ntt>(algebra, params, in.slice(first, size));
    };
    pack_rows(out.slice(first, size), params, gsw::add(rows(left), rows(right)));
  });
}

// Each product has a matrix of its own, so they cannot share an operation.
void multiply(const Packed& out, Backend& backend, const Params& params, const Packed& left,
              const Packed& right) {
  const Algebra algebra(backend, params.ring());
  for (std::size_t i = 0; i < out.count; ++i) {
    const auto rows = [&](const Packed& in) {
      return unpack_rows<Form::ntt>(algebra, params, in.slice(i, 1));
    };
    pack_rows(out.slice(i, 1), params, gsw::multiply(algebra, params, rows(left), rows(right)));
  }
}

}  // namespace latcrypt::pre
