#include "capi/boundary.hpp"
#include "capi/options.hpp"
#include "latcrypt/cpabe.hpp"
#include "latcrypt/gpv.hpp"
#include "latcrypt/ibe.hpp"
#include "latcrypt/keyring.hpp"
#include "latcrypt/kpabe.hpp"
#include "latcrypt/pre.hpp"

using namespace latcrypt;
using namespace latcrypt::capi;

namespace {

bool wants_armor(const latcrypt_options* options) { return options_of(options, LATCRYPT_ARMOR).given != 0; }

EncryptSettings encrypting(const latcrypt_options* options) {
  const latcrypt_options& own = options_of(options, kSign | LATCRYPT_ARMOR | LATCRYPT_COMPRESS);
  return EncryptSettings(own.encrypting).armor(own.has(LATCRYPT_ARMOR)).compress(own.has(LATCRYPT_COMPRESS));
}

DecryptSettings decrypting(const latcrypt_options* options) {
  const latcrypt_options& own = options_of(options, kFrom | LATCRYPT_TRUST_PROXY | LATCRYPT_CHECKED_ONLY);
  return DecryptSettings(own.decrypting)
      .trust_proxy(own.has(LATCRYPT_TRUST_PROXY))
      .checked_only(own.has(LATCRYPT_CHECKED_ONLY));
}

}  // namespace

latcrypt_status latcrypt_encrypt_attributes(latcrypt_context* context, const latcrypt_public_key* key,
                                            const char* const* attributes, const latcrypt_options* options,
                                            latcrypt_source* in, latcrypt_sink* out) {
  return writing(context, out, [&](Context& inner, Sink& sink) {
    kpabe::encrypt(inner, value_of(key), list_of(attributes), encrypting(options), value_of(in), sink);
  });
}

latcrypt_status latcrypt_encrypt_policy(latcrypt_context* context, const latcrypt_public_key* key,
                                        const latcrypt_policy* policy, const latcrypt_options* options,
                                        latcrypt_source* in, latcrypt_sink* out) {
  return writing(context, out, [&](Context& inner, Sink& sink) {
    cpabe::encrypt(inner, value_of(key), value_of(policy), encrypting(options), value_of(in), sink);
  });
}

latcrypt_status latcrypt_encrypt_identities(latcrypt_context* context, const latcrypt_public_key* key,
                                            const char* const* identities, const latcrypt_options* options,
                                            latcrypt_source* in, latcrypt_sink* out) {
  return writing(context, out, [&](Context& inner, Sink& sink) {
    ibe::encrypt(inner, value_of(key), list_of(identities), encrypting(options), value_of(in), sink);
  });
}

latcrypt_status latcrypt_encrypt_to(latcrypt_context* context, const latcrypt_public_key* key,
                                    const latcrypt_options* options, latcrypt_source* in,
                                    latcrypt_sink* out) {
  return writing(context, out, [&](Context& inner, Sink& sink) {
    pre::encrypt(inner, value_of(key), encrypting(options), value_of(in), sink);
  });
}

latcrypt_status latcrypt_encrypt_rows(latcrypt_context* context, const latcrypt_public_key* key,
                                      const latcrypt_options* options, latcrypt_source* rows,
                                      latcrypt_sink* out) {
  return writing(context, out, [&](Context& inner, Sink& sink) {
    const latcrypt_options& own = options_of(options, kRowOptions | LATCRYPT_ARMOR);
    ipfe::encrypt(inner, value_of(key), value_of(rows), sink, row_format(own),
                  {.armor = own.has(LATCRYPT_ARMOR)}, own.label_column);
  });
}

latcrypt_status latcrypt_decrypt(latcrypt_context* context, const latcrypt_secret_key* key,
                                 const latcrypt_options* options, latcrypt_source* in, latcrypt_sink* out) {
  return writing(context, out, [&](Context& inner, Sink& sink) {
    decrypt(inner, value_of(key), decrypting(options), value_of(in), sink);
  });
}

latcrypt_status latcrypt_decrypt_any(latcrypt_context* context, latcrypt_secret_key* const* keys,
                                     size_t count, const latcrypt_options* options, latcrypt_source* in,
                                     latcrypt_sink* out) {
  return writing(context, out, [&](Context& inner, Sink& sink) {
    decrypt(inner, keys_of(keys, count), decrypting(options), value_of(in), sink);
  });
}

latcrypt_status latcrypt_reseal(latcrypt_context* context, latcrypt_secret_key* const* keys, size_t count,
                                const latcrypt_public_key* to, const char* const* attributes,
                                const latcrypt_options* options, latcrypt_source* in, latcrypt_sink* out) {
  return writing(context, out, [&](Context& inner, Sink& sink) {
    const latcrypt_options& own =
        options_of(options, kSign | kFrom | LATCRYPT_ARMOR | LATCRYPT_CHECKED_ONLY | LATCRYPT_DROP_SIGNATURE);
    ResealSettings settings = own.resealing;
    settings.armor(own.has(LATCRYPT_ARMOR)).checked_only(own.has(LATCRYPT_CHECKED_ONLY));
    settings.drop_signature(own.has(LATCRYPT_DROP_SIGNATURE)).attributes(list_of(attributes));
    Resealer(inner, keys_of(keys, count), value_of(to), settings).reseal(value_of(in), sink);
  });
}

latcrypt_status latcrypt_eval(latcrypt_context* context, const latcrypt_public_key* key,
                              const latcrypt_policy* policy, const latcrypt_options* options,
                              latcrypt_source* in, latcrypt_sink* out) {
  return writing(context, out, [&](Context& inner, Sink& sink) {
    kpabe::eval(inner, value_of(key), value_of(policy), value_of(in), sink, {.armor = wants_armor(options)});
  });
}

latcrypt_status latcrypt_reencrypt(latcrypt_context* context, const latcrypt_secret_key* key,
                                   const latcrypt_options* options, latcrypt_source* in, latcrypt_sink* out) {
  return writing(context, out, [&](Context& inner, Sink& sink) {
    pre::reencrypt(inner, value_of(key), value_of(in), sink, {.armor = wants_armor(options)});
  });
}

latcrypt_status latcrypt_classify(latcrypt_context* context, const latcrypt_secret_key* key,
                                  const latcrypt_options* options, latcrypt_source* in, latcrypt_sink* out) {
  return writing(context, out, [&](Context& inner, Sink& sink) {
    ipfe::classify(inner, value_of(key), value_of(in), sink,
                   {.scores = options_of(options, LATCRYPT_SCORES).has(LATCRYPT_SCORES)});
  });
}

latcrypt_status latcrypt_sign(latcrypt_context* context, const latcrypt_secret_key* key,
                              const latcrypt_options* options, latcrypt_source* message,
                              latcrypt_sink* signature) {
  return writing(context, signature, [&](Context& inner, Sink& sink) {
    gpv::sign(inner, value_of(key), value_of(message), sink, {.armor = wants_armor(options)});
  });
}

latcrypt_status latcrypt_verify(latcrypt_context* context, const latcrypt_public_key* key,
                                latcrypt_source* message, latcrypt_source* signature) {
  return guarded(context, [&](Context& inner) {
    gpv::verify(inner, value_of(key), value_of(message), value_of(signature));
  });
}

latcrypt_status latcrypt_seal_table(latcrypt_context* context, const latcrypt_public_key* key,
                                    const char* const* attributes, const latcrypt_options* options,
                                    latcrypt_source* table, latcrypt_sink* out) {
  return writing(context, out, [&](Context& inner, Sink& sink) {
    const latcrypt_options& own = options_of(options, kSign | kRestrict | kMaxEnvelopeBytes | LATCRYPT_ARMOR |
                                                          LATCRYPT_COMPRESS | LATCRYPT_QUOTED_LINES);
    archive::SealSettings settings = own.sealing;
    settings.armor(own.has(LATCRYPT_ARMOR)).compress(own.has(LATCRYPT_COMPRESS));
    settings.quoted_lines(own.has(LATCRYPT_QUOTED_LINES)).attributes(list_of(attributes));
    archive::seal_table(inner, value_of(key), settings, value_of(table), sink);
  });
}

latcrypt_status latcrypt_open_table(latcrypt_context* context, latcrypt_secret_key* const* keys, size_t count,
                                    const latcrypt_options* options, latcrypt_source* in,
                                    latcrypt_sink* out) {
  return writing(context, out, [&](Context& inner, Sink& sink) {
    const latcrypt_options& own = options_of(options, kFrom | kWhere | LATCRYPT_ALLOW_PARTIAL);
    archive::OpenSettings settings = own.opening;
    settings.allow_partial(own.has(LATCRYPT_ALLOW_PARTIAL));
    archive::open(inner, keys_of(keys, count), settings, value_of(in), sink);
  });
}
