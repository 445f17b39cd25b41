#pragma once

#include <optional>
#include <string>
#include <vector>

#include "latcrypt/keys.hpp"
#include "streams.hpp"

namespace latcrypt::python {

using Texts = std::vector<std::string>;
using SecretKeys = std::vector<SecretKey>;
using Signer = std::optional<SecretKey>;
using Signers = std::optional<std::vector<PublicKey>>;

/// These two give any of the library's settings the signer, or the trusted signers, if there are some.
template <class Settings>
Settings signing(Settings settings, const Signer& signer) {
  if (signer) settings.sign(*signer);
  return settings;
}

template <class Settings>
Settings trusting(Settings settings, const Signers& signers) {
  if (signers) settings.from(*signers);
  return settings;
}

std::optional<SecretBytes> secret_of(const std::optional<nb::bytes>& passphrase);

void bind_keys(nb::module_& module);
void bind_schemes(nb::module_& module);
void bind_inner_products(nb::module_& module);
void bind_ledger(nb::module_& module);
void bind_archives(nb::module_& module);

}  // namespace latcrypt::python
