#include "scheme.hpp"

#include "terminal/text.hpp"

namespace latcrypt::cli {

const std::vector<Scheme>& schemes() {
  // clang-format off
  static const std::vector<Scheme> all{
      kpabe_scheme(),
      cpabe_scheme(),
      ibe_scheme(),
      gpv_scheme(),
      pre_bv_scheme(),
      pre_gsw_scheme(),
      ipfe_scheme(),
  };
  // clang-format on
  return all;
}

Transform plain_decryptor(Session& session, const SecretKey& key) {
  return [&session, key](Source& in, Sink& out) { decrypt(session.context(), key, in, out); };
}

const Scheme& scheme_named(std::string_view name) {
  std::vector<std::string> names;
  for (const Scheme& scheme : schemes()) {
    if (scheme.name == name) return scheme;
    names.emplace_back(scheme.name);
  }
  refuse("there is no scheme '" + std::string(name) + "'; choose from " + join(names));
}

}  // namespace latcrypt::cli
