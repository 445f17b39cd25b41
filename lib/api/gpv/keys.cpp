#include "api/gpv/keys.hpp"

#include "core/reading.hpp"

namespace latcrypt::api::gpv {

file::Value params_value() {
  const math::Params& params = math::Params::standard();
  return gadget_params(params.gadget).set("width", static_cast<std::int64_t>(params.widths.preimage));
}

std::shared_ptr<math::Verifier> Public::on(const std::shared_ptr<Backend>& backend) const {
  return about(origin, [&] {
    return expanded_.on(backend,
                        [&] { return math::Verifier(*backend, math::Params::standard(), lattice_key()); });
  });
}

std::shared_ptr<math::Signer> Signing::on(const std::shared_ptr<Backend>& backend) const {
  return about(origin, [&] {
    return expanded_.on(backend, [&] {
      return math::Signer(*backend, math::Params::standard(), {key()->lattice_key(), Seed::from(secret)});
    });
  });
}

}  // namespace latcrypt::api::gpv
