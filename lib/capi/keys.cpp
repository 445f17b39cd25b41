#include <algorithm>

#include "capi/boundary.hpp"
#include "capi/options.hpp"
#include "latcrypt/cpabe.hpp"
#include "latcrypt/gpv.hpp"
#include "latcrypt/ibe.hpp"
#include "latcrypt/inspect.hpp"
#include "latcrypt/kpabe.hpp"
#include "latcrypt/pre.hpp"

using namespace latcrypt;
using namespace latcrypt::capi;

namespace {

KeyPair setup_named(Context& context, const std::string& scheme, const latcrypt_schema* schema,
                    const latcrypt_options* options) {
  const bool is_small = options_of(options, scheme == "pre-bv" ? LATCRYPT_SMALL_PARAMS : 0).given != 0;
  if (std::ranges::count(kpabe::schemes(), scheme) != 0)
    return kpabe::setup_scheme(context, scheme, value_of(schema));
  if (scheme == "cpabe") return cpabe::setup(context, value_of(schema));
  if (scheme == "ipfe")
    refuse("an ipfe authority comes from latcrypt_setup_ipfe() or latcrypt_setup_model()");
  if (scheme != "ibe" && scheme != "gpv" && scheme != "pre-bv" && scheme != "pre-gsw")
    refuse("there is no scheme '" + scheme + "'");
  if (schema != nullptr) refuse(scheme + " takes no schema");
  if (scheme == "ibe") return ibe::setup(context);
  if (scheme == "gpv") return gpv::setup(context);
  if (scheme == "pre-gsw") return pre::setup(context, pre::ParameterSet::gsw);
  return pre::setup(context, is_small ? pre::ParameterSet::compact : pre::ParameterSet::flooded);
}

}  // namespace

latcrypt_status latcrypt_setup(latcrypt_context* context, const char* scheme, const latcrypt_schema* schema,
                               const latcrypt_options* options, latcrypt_public_key** public_key,
                               latcrypt_secret_key** secret_key) {
  const latcrypt_status status = making(context, public_key, secret_key, [&](Context& inner) {
    return setup_named(inner, required(scheme, "the scheme"), schema, options);
  });
  if (status == LATCRYPT_OK) (*secret_key)->is_without_ledger = true;
  return status;
}

latcrypt_status latcrypt_setup_ipfe(latcrypt_context* context, size_t length, const char* max_x,
                                    const char* step_x, const char* max_y, const char* step_y,
                                    latcrypt_public_key** public_key, latcrypt_secret_key** secret_key) {
  return making(context, public_key, secret_key, [&](Context& inner) {
    return ipfe::setup(inner, {.length = length,
                               .x = {required(max_x, "max_x"), text_or_empty(step_x)},
                               .y = {required(max_y, "max_y"), text_or_empty(step_y)}});
  });
}

latcrypt_status latcrypt_setup_model(latcrypt_context* context, latcrypt_source* model, size_t length,
                                     const char* max_x, const char* step_x, latcrypt_public_key** public_key,
                                     latcrypt_secret_key** secret_key) {
  return making(context, public_key, secret_key, [&](Context& inner) {
    return ipfe::setup(inner, ipfe::Model::load(value_of(model)),
                       {.length = length, .x = {text_or_empty(max_x), text_or_empty(step_x)}});
  });
}

latcrypt_status latcrypt_public_key_load(latcrypt_context* context, latcrypt_source* in,
                                         latcrypt_public_key** key) {
  return making(context, key, [&](Context&) { return PublicKey::load(value_of(in)); });
}

latcrypt_status latcrypt_public_key_save(latcrypt_context* context, const latcrypt_public_key* key,
                                         const latcrypt_options* options, latcrypt_sink* out) {
  return writing(context, out, [&](Context&, Sink& sink) {
    value_of(key).save(sink, {.armor = options_of(options, LATCRYPT_ARMOR).has(LATCRYPT_ARMOR)});
  });
}

const char* latcrypt_public_key_scheme(const latcrypt_public_key* key) {
  return key == nullptr ? "" : key->scheme.c_str();
}

const char* latcrypt_public_key_fingerprint(const latcrypt_public_key* key) {
  return key == nullptr ? "" : key->fingerprint.c_str();
}

latcrypt_status latcrypt_public_key_schema(latcrypt_context* context, const latcrypt_public_key* key,
                                           latcrypt_schema** schema) {
  return making(context, schema, [&](Context&) { return value_of(key).schema(); });
}

void latcrypt_public_key_free(latcrypt_public_key* key) { delete key; }

latcrypt_status latcrypt_secret_key_load(latcrypt_context* context, const latcrypt_options* options,
                                         latcrypt_source* in, latcrypt_secret_key** key) {
  return making(context, key, [&](Context&) {
    const latcrypt_options& own = options_of(options, kPassphrase);
    LoadOptions load;
    if (own.passphrase) load.passphrase = [&] { return *own.passphrase; };
    return SecretKey::load(value_of(in), load);
  });
}

latcrypt_status latcrypt_secret_key_save(latcrypt_context* context, const latcrypt_secret_key* key,
                                         const latcrypt_options* options, latcrypt_sink* out) {
  return writing(context, out, [&](Context&, Sink& sink) {
    const latcrypt_options& own = options_of(options, kPassphrase | kWorkFactor | LATCRYPT_ARMOR);
    if (out->is_shared_file) refuse("a secret key's file needs the flag LATCRYPT_SECRET");
    if (own.has(kWorkFactor) && !own.passphrase) refuse("a work factor needs a passphrase");
    value_of(key).save(sink, {own.has(LATCRYPT_ARMOR), own.passphrase, own.work_factor});
    out->key_kind = key->kind;
  });
}

const char* latcrypt_secret_key_scheme(const latcrypt_secret_key* key) {
  return key == nullptr ? "" : key->scheme.c_str();
}

const char* latcrypt_secret_key_kind(const latcrypt_secret_key* key) {
  return key == nullptr ? "" : key->kind.c_str();
}

latcrypt_status latcrypt_secret_key_schema(latcrypt_context* context, const latcrypt_secret_key* key,
                                           latcrypt_schema** schema) {
  return making(context, schema, [&](Context&) { return value_of(key).public_key().schema(); });
}

void latcrypt_secret_key_free(latcrypt_secret_key* key) { delete key; }

latcrypt_status latcrypt_inspect(latcrypt_context* context, const latcrypt_public_key* key,
                                 latcrypt_source* in, latcrypt_sink* json) {
  return writing(context, json, [&](Context&, Sink& out) {
    InspectOptions options;
    if (key != nullptr) options.public_key = key->value;
    out.write(bytes_of(inspect(value_of(in), options).json));
  });
}
