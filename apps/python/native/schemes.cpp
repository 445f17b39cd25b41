#include "keys.hpp"
#include "latcrypt/cpabe.hpp"
#include "latcrypt/gpv.hpp"
#include "latcrypt/ibe.hpp"
#include "latcrypt/keyring.hpp"
#include "latcrypt/kpabe.hpp"
#include "latcrypt/pre.hpp"
#include "latcrypt/reseal.hpp"

namespace latcrypt::python {
namespace {

KeyPair make_pair_of(Context& context, const std::string& scheme, const std::optional<Schema>& schema,
                     bool compact) {
  if (scheme == "ibe") return ibe::setup(context);
  if (scheme == "gpv") return gpv::setup(context);
  if (scheme == "pre-gsw") return pre::setup(context, pre::ParameterSet::gsw);
  if (scheme == "pre-bv")
    return pre::setup(context, compact ? pre::ParameterSet::compact : pre::ParameterSet::flooded);
  if (scheme == "cpabe") return cpabe::setup(context, schema.value());
  return kpabe::setup_scheme(context, scheme, schema.value());
}

/// `readers` has the attributes or the identities, and `policy` is for cpabe.
nb::object encrypt(const PublicKey& key, nb::handle source, const Target& sink, const Texts& readers,
                   const std::optional<Policy>& policy, bool armor, bool compress, const Signer& signer) {
  return transform(source, sink, [&](Call& call, Source& in, Sink& out) {
    const std::string scheme = key.scheme();
    const auto settings = signing(EncryptSettings({.armor = armor, .compress = compress}), signer);
    if (policy) return cpabe::encrypt(call.context(), key, *policy, settings, in, out);
    if (scheme == "ibe") return ibe::encrypt(call.context(), key, readers, settings, in, out);
    if (scheme.starts_with("pre-")) return pre::encrypt(call.context(), key, settings, in, out);
    kpabe::encrypt(call.context(), key, readers, settings, in, out);
  });
}

nb::object decrypt_with(const SecretKeys& keys, nb::handle source, const Target& sink, bool checked_only,
                        const Signers& signers) {
  return transform(source, sink, [&](Call& call, Source& in, Sink& out) {
    const auto settings = trusting(DecryptSettings().checked_only(checked_only), signers);
    decrypt(call.context(), keys, settings, in, out);
  });
}

ResealSettings reseal_settings(const Texts& attributes, const Texts& drop,
                               const std::optional<Policy>& policy, const Texts& identities, bool armor,
                               bool drop_signature) {
  ResealSettings settings;
  if (policy) settings.policy(*policy);
  return settings.attributes(attributes)
      .drop(drop)
      .identities(identities)
      .armor(armor)
      .drop_signature(drop_signature);
}

nb::object reseal(const SecretKeys& keys, const PublicKey& to, const ResealSettings& given, nb::handle source,
                  const Target& sink, const Signer& signer, const Signers& signers) {
  return transform(source, sink, [&](Call& call, Source& in, Sink& out) {
    const auto settings = trusting(signing(given, signer), signers);
    Resealer(call.context(), keys, to, settings).reseal(in, out);
  });
}

void bind_signatures(nb::module_& module) {
  module.def("sign", [](const SecretKey& key, nb::handle source, const Target& sink, bool armor) {
    return transform(source, sink, [&](Call& call, Source& in, Sink& out) {
      gpv::sign(call.context(), key, in, out, {.armor = armor});
    });
  });
  module.def("verify", [](const PublicKey& key, nb::handle message, nb::handle signature) {
    Input signed_bytes(message);
    Input signature_bytes(signature);
    released(
        [&](Call& call) { gpv::verify(call.context(), key, signed_bytes.open(), signature_bytes.open()); });
  });
}

void bind_proxies(nb::module_& module) {
  module.def("delegate", [](const SecretKey& key, const PublicKey& to) {
    return released([&](Call& call) { return pre::keygen(call.context(), key, to); });
  });
  module.def("reencrypt", [](const SecretKey& key, nb::handle source, const Target& sink, bool armor) {
    return transform(source, sink, [&](Call& call, Source& in, Sink& out) {
      pre::reencrypt(call.context(), key, in, out, {.armor = armor});
    });
  });
  module.def("evaluate", [](const PublicKey& key, const Policy& policy, nb::handle source, const Target& sink,
                            bool armor) {
    return transform(source, sink, [&](Call& call, Source& in, Sink& out) {
      kpabe::eval(call.context(), key, policy, in, out, {.armor = armor});
    });
  });
}

}  // namespace

void bind_schemes(nb::module_& module) {
  module.def("setup", [](const std::string& scheme, const std::optional<Schema>& schema, bool compact) {
    return released(
        [&](Call& call) { return make_pair_of(call.context(), scheme, schema, compact).secret_key; });
  });
  module.def("encrypt", encrypt);
  module.def("decrypt", decrypt_with);
  const nb::class_<ResealSettings> resealing(module, "ResealSettings");
  module.def("reseal_settings", reseal_settings);
  module.def("reseal", reseal);
  bind_signatures(module);
  bind_proxies(module);
}

}  // namespace latcrypt::python
