#include <cerrno>
#include <mutex>
#include <utility>

#include "capi/boundary.hpp"
#include "capi/options.hpp"
#include "latcrypt/reason.hpp"

using namespace latcrypt;
using namespace latcrypt::capi;

namespace {

void revoke_serials(const latcrypt_context& context, Ledger& ledger,
                    const std::vector<std::uint32_t>& serials) {
  const std::string scheme = ledger.revoke(serials).scheme();
  if (!Ledger::is_required(scheme))
    context.warn(
        {Cause::request, "the ledger is marked, but under " + scheme + " only a rotation shuts a key out"});
}

std::optional<PublicKey> published_at(const std::string& path) {
  try {
    return PublicKey::load(FileSource(path));
  } catch (const Error& error) {
    if (error.system_code() != ENOENT) throw;
    return std::nullopt;
  }
}

}  // namespace

latcrypt_status latcrypt_ledger_start(latcrypt_context* context, const latcrypt_secret_key* master,
                                      latcrypt_ledger** ledger) {
  return making(context, ledger, [&](Context&) {
    if (Ledger::is_required(value_of(master).scheme()) && !master->is_without_ledger.exchange(false))
      throw DetailedError(Cause::request, "a second ledger would give two keys one serial",
                          Reason::missing_ledger);
    return Ledger::start(master->value);
  });
}

latcrypt_status latcrypt_ledger_open(latcrypt_context* context, const latcrypt_secret_key* master,
                                     const char* path, latcrypt_ledger** ledger) {
  return making(context, ledger, [&](Context& inner) {
    return Ledger::open(inner, value_of(master), required(path, "the path"));
  });
}

latcrypt_status latcrypt_ledger_move(latcrypt_context* context, latcrypt_ledger* ledger, const char* path,
                                     unsigned flags) {
  return guarded(context, [&](Context&) {
    expect_only(flags, LATCRYPT_OVERWRITE);
    value_of(ledger).move_to(required(path, "the path"), flags != 0);
  });
}

void latcrypt_ledger_free(latcrypt_ledger* ledger) { delete ledger; }

latcrypt_status latcrypt_ledger_keys(latcrypt_context* context, const latcrypt_ledger* ledger,
                                     latcrypt_sink* json) {
  return writing(context, json, [&](Context&, Sink& out) {
    std::string items;
    for (const IssuedKey& key : value_of(ledger).keys()) items += (items.empty() ? "" : ",\n") + key.json();
    out.write(bytes_of("[" + items + "]\n"));
  });
}

latcrypt_status latcrypt_revoke_holder(latcrypt_context* context, latcrypt_ledger* ledger,
                                       const char* holder) {
  return guarded(context, [&](Context& inner) {
    const std::lock_guard held(value_of(ledger));
    revoke_serials(*context, ledger->value, ledger->value.serials_of(inner, required(holder, "the holder")));
  });
}

latcrypt_status latcrypt_revoke_serial(latcrypt_context* context, latcrypt_ledger* ledger, uint32_t serial) {
  return guarded(context, [&](Context&) { revoke_serials(*context, value_of(ledger), {serial}); });
}

latcrypt_status latcrypt_ledger_public_key(latcrypt_context* context, const latcrypt_ledger* ledger,
                                           latcrypt_public_key** key) {
  return making(context, key, [&](Context&) { return value_of(ledger).public_key(); });
}

latcrypt_status latcrypt_ledger_publish(latcrypt_context* context, latcrypt_ledger* ledger, const char* path,
                                        const latcrypt_options* options) {
  return guarded(context, [&](Context& inner) {
    const SaveOptions save{.armor = options_of(options, LATCRYPT_ARMOR).has(LATCRYPT_ARMOR)};
    const std::lock_guard held(value_of(ledger));
    const std::optional<PublicKey> old = published_at(required(path, "the path"));
    if (old) ledger->value.adopt(inner, *old);
    FileSink out(path, {.overwrite = old.has_value(), .durable = true});
    // To revoke nothing enters in the ledger what it has adopted.
    ledger->value.revoke({}).save(out, save);
    out.commit();
  });
}

latcrypt_status latcrypt_rotate(latcrypt_context* context, const latcrypt_ledger* ledger, const char* scheme,
                                const latcrypt_schema* schema, latcrypt_reissue_fn callback, void* user,
                                latcrypt_ledger** new_ledger, latcrypt_secret_key** new_master) {
  return making(context, new_ledger, new_master, [&](Context& inner) {
    required(callback, "the callback");
    RotateSettings settings;
    if (scheme != nullptr) settings.scheme(scheme);
    if (schema != nullptr) settings.schema(schema->value);
    const Ledger next =
        value_of(ledger).rotate(inner, settings, [&](const IssuedKey& entry, const SecretKey& key) {
          const int code =
              callback(user, entry.holder().c_str(), entry.serial(), new latcrypt_secret_key(key));
          if (code != 0) callback_failed("takes the new keys", code);
        });
    return std::pair(next, next.master_key());
  });
}
