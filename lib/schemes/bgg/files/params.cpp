#include "bgg_files/params.hpp"

#include "core/lattice.hpp"
#include "policy/diagram.hpp"

namespace latcrypt::bgg::files {

using file::Value;

Value params_value(const Params& params) {
  return api::ring_params(params.ring())
      .set("base_bits", params.gadget().base_bits())
      .set("wires", params.wires());
}

Params read_params(const Value& stored) {
  const auto read = [](const Value& params) {
    return Params(api::ring_of(params), static_cast<unsigned>(params["base_bits"].number(1, 30)),
                  params["wires"].number(1, Params::kMaxWires));
  };
  return api::stored_params(stored, read, params_value);
}

Params served_params(const Value& stored) {
  static const Value ring = api::ring_params(Params::for_wires(1).ring());
  for (const Value& field : ring.fields()) {
    if (stored[field.name()].canonical() != field.canonical())
      throw Error(Cause::damaged, "its ring is not the one that this proxy serves");
  }
  return read_params(stored);
}

// Expanding an element, sampling its noise and packing it each cost about as much as its transform.
double wires_work(const Params& params, std::size_t wires) {
  return static_cast<double>(4 * wires * params.k()) * api::transforms_of(params.ring());
}

double nodes_work(const Params& params, std::size_t nodes) {
  const std::size_t gadget_products = nodes * (policy::kRadix - 1) * params.k();
  return static_cast<double>(gadget_products * params.k()) * api::transforms_of(params.ring());
}

double hashed_bytes(const Params& params) {
  return static_cast<double>(params.head_bytes() + params.wires() * params.wire_bytes());
}

}  // namespace latcrypt::bgg::files
