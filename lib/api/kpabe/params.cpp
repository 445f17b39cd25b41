#include "api/kpabe/params.hpp"

#include "core/lattice.hpp"
#include "policy/diagram.hpp"

namespace latcrypt::api::kpabe {

using file::Value;

Value params_value(const math::Params& params) {
  return ring_params(params.ring())
      .set("base_bits", params.gadget().base_bits())
      .set("wires", params.wires());
}

math::Params read_params(const Value& stored) {
  const auto read = [](const Value& params) {
    return math::Params(ring_of(params), static_cast<unsigned>(params["base_bits"].number(1, 30)),
                        params["wires"].number(1, math::Params::kMaxWires));
  };
  return stored_params(stored, read, params_value);
}

// Expanding an element, sampling its noise and packing it each cost about as much as its transform.
double wires_work(const math::Params& params, std::size_t wires) {
  return static_cast<double>(4 * wires * params.k()) * transforms_of(params.ring());
}

double nodes_work(const math::Params& params, std::size_t nodes) {
  const std::size_t gadget_products = nodes * (policy::kRadix - 1) * params.k();
  return static_cast<double>(gadget_products * params.k()) * transforms_of(params.ring());
}

}  // namespace latcrypt::api::kpabe
