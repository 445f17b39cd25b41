#include "scheme.hpp"

#include "terminal/text.hpp"

namespace latcrypt::cli {

const std::vector<Scheme>& schemes() {
  static const std::vector<Scheme> all = [] {
    std::vector<Scheme> list = key_policy_schemes();
    list.insert(list.end(), {cpabe_scheme(), ibe_scheme(), gpv_scheme(), pre_bv_scheme(), pre_gsw_scheme(),
                             ipfe_scheme()});
    return list;
  }();
  return all;
}

DecryptSettings plain_decryptor(const Arguments& /*args*/) { return {}; }

const Scheme& scheme_named(std::string_view name) {
  std::vector<std::string> names;
  for (const Scheme& scheme : schemes()) {
    if (scheme.name == name) return scheme;
    names.emplace_back(scheme.name);
  }
  refuse("there is no scheme '" + std::string(name) + "'; choose from " + join(names));
}

}  // namespace latcrypt::cli
