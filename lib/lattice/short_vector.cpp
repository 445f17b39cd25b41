#include "lattice/short_vector.hpp"

#include "backend/host/bit_fields.hpp"

namespace latcrypt::lattice {
namespace {

std::int64_t offset(unsigned bits) { return std::int64_t{1} << (bits - 1); }

}  // namespace

bool fits(std::span<const std::int64_t> values, unsigned bits) {
  std::int64_t excess = 0;
  for (const std::int64_t value : values) excess |= (value + offset(bits)) >> bits;
  return excess == 0;
}

Bytes pack_signed(std::span<const std::int64_t> values, unsigned bits) {
  Bytes bytes(values.size() / 8 * bits);
  pack_signed(bytes, values, bits);
  return bytes;
}

void pack_signed(ByteSpan out, std::span<const std::int64_t> values, unsigned bits) {
  host::write_fields(out, values.size(), bits,
                     [&](std::size_t i) { return static_cast<std::uint64_t>(values[i] + offset(bits)); });
}

std::vector<std::int64_t> unpack_signed(ByteView bytes, unsigned bits) {
  std::vector<std::int64_t> values(bytes.size() / bits * 8);
  const std::int64_t middle = offset(bits);
  host::read_fields(bytes, values.size(), bits, static_cast<std::uint64_t>(2 * middle - 1),
                    [out = values.data(), middle](std::size_t i, std::uint64_t field) {
                      out[i] = static_cast<std::int64_t>(field) - middle;
                    });
  return values;
}

std::int64_t squared_norm(std::span<const std::int64_t> values) {
  std::int64_t sum = 0;
  for (const std::int64_t value : values) sum += value * value;
  return sum;
}

}  // namespace latcrypt::lattice
