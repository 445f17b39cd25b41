#include "api/scheme_table.hpp"

#include <initializer_list>

#include "api/cpabe/scheme.hpp"
#include "api/gpv/scheme.hpp"
#include "api/ibe/scheme.hpp"
#include "api/ipfe/scheme.hpp"
#include "api/pre/scheme.hpp"
#include "bgg_files/construction.hpp"
#include "compact_files/construction.hpp"
#include "file/header.hpp"

const std::vector<const latcrypt::keypolicy::Construction*>& latcrypt::keypolicy::constructions() {
  static const std::vector<const Construction*> table = {
      &bgg::construction(),
      &compact::construction(),
  };
  return table;
}

namespace latcrypt::api {

const Scheme& scheme_of(const Label& label) {
  if (const auto* construction = keypolicy::construction_named(label.scheme)) return construction->files();
  // clang-format off
  const std::initializer_list<std::pair<std::string_view, const Scheme&>> schemes = {
      {"cpabe", cpabe::scheme()},
      {"ibe", ibe::scheme()},
      {"gpv", gpv::scheme()},
      {"pre-bv", pre::scheme()},
      {"pre-gsw", pre::scheme()},
      {"ipfe", ipfe::scheme()},
  };
  // clang-format on
  for (const auto& [name, scheme] : schemes) {
    if (name == label.scheme) return scheme;
  }
  file::needs_newer_release("the scheme \"" + label.scheme + "\"");
}

}  // namespace latcrypt::api
