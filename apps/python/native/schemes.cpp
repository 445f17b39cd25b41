#include "keys.hpp"
#include "latcrypt/cpabe.hpp"
#include "latcrypt/gpv.hpp"
#include "latcrypt/ibe.hpp"
#include "latcrypt/keyring.hpp"
#include "latcrypt/kpabe.hpp"
#include "latcrypt/pre.hpp"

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
nb::object encrypt(const SharedPublic& shared, nb::handle source, const Target& sink, const Texts& readers,
                   const std::optional<Policy>& policy, bool armor, bool compress) {
  const EncryptOptions options{.armor = armor, .compress = compress};
  return transform(source, sink, [&](Call& call, Source& in, Sink& out) {
    const PublicKey& key = shared.in(call);
    const std::string scheme = key.scheme();
    if (policy) return cpabe::encrypt(call.context(), key, *policy, in, out, options);
    if (scheme == "ibe") return ibe::encrypt(call.context(), key, readers, in, out, options);
    if (scheme.starts_with("pre-")) return pre::encrypt(call.context(), key, in, out, options);
    kpabe::encrypt(call.context(), key, readers, in, out, options);
  });
}

nb::object decrypt_with(const std::vector<SharedSecret>& keys, nb::handle source, const Target& sink,
                        bool checked_only) {
  DecryptSettings settings;
  if (checked_only) settings.checked_only();
  return transform(source, sink, [&](Call& call, Source& in, Sink& out) {
    decrypt(call.context(), keys_in(call, keys), settings, in, out);
  });
}

void bind_signatures(nb::module_& module) {
  module.def("sign", [](const SharedSecret& key, nb::handle source, const Target& sink, bool armor) {
    return transform(source, sink, [&](Call& call, Source& in, Sink& out) {
      gpv::sign(call.context(), key.in(call), in, out, {.armor = armor});
    });
  });
  module.def("verify", [](const SharedPublic& key, nb::handle message, nb::handle signature) {
    Input signed_bytes(message);
    Input signature_bytes(signature);
    released([&](Call& call) {
      gpv::verify(call.context(), key.in(call), signed_bytes.open(), signature_bytes.open());
    });
  });
}

void bind_proxies(nb::module_& module) {
  module.def("delegate", [](const SharedSecret& key, const SharedPublic& to) {
    return released(
        [&](Call& call) { return SharedSecret(pre::keygen(call.context(), key.in(call), to.in(call))); });
  });
  module.def("reencrypt", [](const SharedSecret& key, nb::handle source, const Target& sink, bool armor) {
    return transform(source, sink, [&](Call& call, Source& in, Sink& out) {
      pre::reencrypt(call.context(), key.in(call), in, out, {.armor = armor});
    });
  });
  module.def("evaluate", [](const SharedPublic& key, const Policy& policy, nb::handle source,
                            const Target& sink, bool armor) {
    return transform(source, sink, [&](Call& call, Source& in, Sink& out) {
      kpabe::eval(call.context(), key.in(call), policy, in, out, {.armor = armor});
    });
  });
}

}  // namespace

void bind_schemes(nb::module_& module) {
  module.def("setup", [](const std::string& scheme, const std::optional<Schema>& schema, bool compact) {
    return released([&](Call& call) {
      return SharedSecret(make_pair_of(call.context(), scheme, schema, compact).secret_key);
    });
  });
  module.def("encrypt", encrypt);
  module.def("decrypt", decrypt_with);
  bind_signatures(module);
  bind_proxies(module);
}

}  // namespace latcrypt::python
