#include <fmt/core.h>

#include <algorithm>

#include "authority/book.hpp"
#include "authority/request.hpp"
#include "base/text.hpp"
#include "core/policy.hpp"
#include "core/settings.hpp"
#include "latcrypt/cpabe.hpp"
#include "latcrypt/ibe.hpp"
#include "latcrypt/kpabe.hpp"
#include "latcrypt/reason.hpp"

namespace latcrypt {
namespace authority {

struct RotateFields {
  std::optional<std::string> scheme;
  std::optional<Schema> schema;
};

namespace {

SecretKey successor_of(Context& context, const SecretKey& master, const RotateFields& settings) {
  const std::string old = master.scheme();
  const std::string scheme = settings.scheme.value_or(old);
  if (scheme != old &&
      !(keypolicy::construction_named(old) != nullptr && keypolicy::construction_named(scheme) != nullptr))
    refuse("the keys of " + old + " cannot be reissued under " + shown(scheme));
  if (scheme == "ibe") {
    if (settings.schema) refuse("ibe has no schema");
    return ibe::setup(context).secret_key;
  }
  const Schema schema = settings.schema.value_or(master.public_key().schema());
  return (scheme == "cpabe" ? cpabe::setup(context, schema) : kpabe::setup_scheme(context, scheme, schema))
      .secret_key;
}

// The text already denies what was restricted and not granted, so only a new restriction is added to it.
Policy carried_policy(const std::string& text, const Schema& old, const Schema& next) {
  const policy::Schema& before = old.state().schema;
  std::vector<std::string> grants = next.restricted();
  std::erase_if(grants, [&](const std::string& name) {
    const auto index = before.names().find(name);
    return !index || !before.attributes()[*index].restricted;
  });
  return api::restricted(Policy::parse(next, text).granting(grants));
}

// An attribute that was left out keeps the value that it stood for, even if the default has changed.
std::vector<std::string> carried_attributes(std::vector<std::string> typed, const policy::Schema& old,
                                            const policy::Schema& next) {
  const auto given = policy::read_assignments(old, typed, {});
  for (const policy::NamedValue& was : policy::name_attributes(old, policy::read_record(old, typed))) {
    const std::size_t index = old.index_of(was.name);
    const auto kept = next.names().find(was.name);
    if (given[index] || !kept) continue;
    const policy::Attribute& before = old.attributes()[index];
    const policy::Attribute& after = next.attributes()[*kept];
    if (before.default_value != after.default_value || before.required != after.required)
      typed.push_back(was.name + "=" + join(was.values, ";"));
  }
  policy::read_record(next, typed);
  return typed;
}

KeyRequest carried(const Entry& entry, const SecretKey& master, const SecretKey& successor) {
  KeyRequest request;
  if (!entry.issue.holder.empty()) request.holder(entry.issue.holder);
  const Rights& rights = entry.rights;
  if (rights.identity) return request.identity(*rights.identity);
  const Schema old = master.public_key().schema();
  const Schema next = successor.public_key().schema();
  if (rights.attributes)
    return request.attributes(
        carried_attributes(*rights.attributes, old.state().schema, next.state().schema));
  return request.policy(carried_policy(rights.policy.value_or(""), old, next)).all();
}

/// Runs a step towards one key's successor. If the request is at fault, the error names that key.
template <class Step>
auto reissuing(const IssuedKey& key, const Step& step) {
  try {
    return step();
  } catch (const Error& error) {
    if (error.cause() != Cause::request) throw;
    const std::string holder = key.holder().empty() ? "" : " of " + shown(key.holder());
    refuse(fmt::format("the key{} with the serial {} cannot be reissued: {}", holder, key.serial(),
                       error.what()),
           Reason::not_reissued);
  }
}

}  // namespace
}  // namespace authority

RotateSettings::RotateSettings() : Handle(std::make_shared<authority::RotateFields>()) {}

RotateSettings& RotateSettings::scheme(std::string_view name) {
  return api::set_field(*this, &authority::RotateFields::scheme, std::optional(std::string(name)));
}

RotateSettings& RotateSettings::schema(const Schema& schema) {
  return api::set_field(*this, &authority::RotateFields::schema, std::optional(schema));
}

Ledger Ledger::rotate_unrecorded(Context& context, const SecretKey& master, const RotateSettings& settings) {
  authority::expect_master(master);
  return start(authority::successor_of(context, master, settings.state()));
}

// Every policy is carried over before the first key is made, so a schema that does not fit fails at once.
Ledger Ledger::rotate(Context& context, const RotateSettings& settings, const Reissued& reissued) const {
  const std::lock_guard held(*book_);
  book_->expect_current();
  Ledger next = rotate_unrecorded(context, book_->master, settings);
  std::vector<IssuedKey> live = keys();
  std::erase_if(live, std::mem_fn(&IssuedKey::revoked));
  const auto request_for = [&](const IssuedKey& key) {
    return authority::carried(key.state(), book_->master, next.master_key());
  };
  for (const IssuedKey& key : live) authority::reissuing(key, [&] { return request_for(key); });
  for (const IssuedKey& key : live) {
    const SecretKey made = authority::reissuing(key, [&] { return next.issue(context, request_for(key)); });
    reissued(IssuedKey(std::make_shared<authority::Entry>(next.book_->history().entries.back())), made);
  }
  return next;
}

}  // namespace latcrypt
