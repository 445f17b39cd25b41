#include "api/pre/params.hpp"

#include "core/lattice.hpp"
#include "file/header.hpp"

namespace latcrypt::api::pre {

using file::Value;

std::string_view scheme_name(const math::Params& params) {
  return params.family() == math::Family::bv ? "pre-bv" : "pre-gsw";
}

std::string full_name(const math::Params& params) {
  const std::string scheme(scheme_name(params));
  return params.family() == math::Family::bv ? scheme + " (" + std::string(params.name()) + ")" : scheme;
}

Value params_value(const math::Params& params) {
  return ring_params(params.ring())
      .set("set", params.name())
      .set("base_bits", params.gadget().base_bits())
      .set("flood_bits", params.flood_bits());
}

const math::Params& read_params(const Value& stored) {
  const std::string& name = stored["set"].text();
  for (const math::Params* params :
       {&math::Params::flooded(), &math::Params::compact(), &math::Params::gsw()}) {
    if (params->name() != name) continue;
    if (params_value(*params).canonical() != stored.canonical()) stored.refuse();
    return *params;
  }
  file::needs_newer_release("the parameter set \"" + name + "\"");
}

const math::Params& params_of(const Label& label) {
  const math::Params& params = read_params(label.params);
  if (label.scheme != scheme_name(params) || label.authority) label.params.refuse();
  return params;
}

// Sampling and packing cost about as much as the three transforms of a row.
Work crypt_work(const math::Params& params, std::size_t count) {
  return {.each = static_cast<double>(6 * count * params.rows()) * transforms_of(params.ring())};
}

Work switch_work(const math::Params& params, std::size_t count) {
  return {.each = static_cast<double>(2 * count * params.rows() * params.k()) * transforms_of(params.ring())};
}

}  // namespace latcrypt::api::pre
