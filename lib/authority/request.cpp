#include "authority/request.hpp"

#include "base/text.hpp"
#include "core/policy.hpp"
#include "core/settings.hpp"
#include "keypolicy/parts.hpp"
#include "latcrypt/cpabe.hpp"
#include "latcrypt/ibe.hpp"
#include "latcrypt/reason.hpp"

namespace latcrypt {
namespace authority {
namespace {

NewKey key_for_policy(Context& context, const SecretKey& master, const RequestFields& request,
                      std::optional<Serial> serial) {
  if (!request.policy) refuse("a key of " + master.scheme() + " needs a policy");
  api::compiled_over(master.public_key().schema(), *request.policy);
  if (request.policy->always_holds() && !request.all)
    refuse("the policy always holds, so its key would open everything", Reason::policy_always_holds);
  const Policy policy = api::restricted(*request.policy);
  const ProgressScope progress = context.engine().watch("making the key");
  return {keypolicy::master_part(master).keygen(context.engine(), policy, serial), {.policy = policy.text()}};
}

NewKey key_for(Context& context, const SecretKey& master, const RequestFields& request,
               std::optional<Serial> serial) {
  const std::string scheme = master.scheme();
  const bool is_key_policy = keypolicy::construction_named(scheme) != nullptr;
  if (!is_key_policy && request.policy) refuse("a key of " + scheme + " has no policy");
  if (scheme != "cpabe" && request.attributes) refuse("a key of " + scheme + " has no attributes");
  if (scheme != "ibe" && request.identity) refuse("a key of " + scheme + " has no identity");

  if (is_key_policy) return key_for_policy(context, master, request, serial);
  if (scheme == "cpabe") {
    const std::vector<std::string> attributes = request.attributes.value_or(std::vector<std::string>{});
    return {cpabe::keygen(context, master, attributes), {.attributes = attributes}};
  }
  const std::string identity = request.identity.value_or("");
  return {ibe::keygen(context, master, identity), {.identity = ascii_lower(to_nfc(trim(identity)))}};
}

}  // namespace

std::string holder_name(std::string_view typed) {
  typed = trim(typed);
  // NFC leaves a text at least a quarter of its bytes, and takes quadratic time on a run of accents.
  std::string name = typed.size() > 4 * api::kMaxHolderBytes ? std::string(typed) : to_nfc(typed);
  if (name.empty()) refuse("the holder's name is empty");
  if (name.size() > api::kMaxHolderBytes) refuse("the holder's name is over 256 bytes long");
  if (!is_printable(name) || first_hidden(name) != 0)
    refuse("the holder's name " + shown(name) + " is not UTF-8, or has a character that cannot be seen");
  return name;
}

void expect_master(const SecretKey& key) {
  if (!Ledger::is_possible(key.scheme()))
    key.state().refuse("a master key of kpabe, kpabe-compact, cpabe or ibe");
  key.state().expect(key.scheme(), api::Kind::master_key);
}

NewKey make_key(Context& context, const SecretKey& master, const RequestFields& request,
                const std::optional<api::Issue>& issue) {
  NewKey made = key_for(context, master, request, issue ? std::optional(issue->serial) : std::nullopt);
  // The key was made just now, so nothing else can see it change.
  const_cast<api::SecretKeyState&>(made.key.state()).issue = issue;
  return made;
}

}  // namespace authority

using authority::RequestFields;

KeyRequest::KeyRequest() : Handle(std::make_shared<RequestFields>()) {}

KeyRequest& KeyRequest::holder(std::string_view name) {
  return api::set_field(*this, &RequestFields::holder, authority::holder_name(name));
}

KeyRequest& KeyRequest::policy(const Policy& policy) {
  return api::set_field(*this, &RequestFields::policy, std::optional(policy));
}

KeyRequest& KeyRequest::all(bool on) { return api::set_field(*this, &RequestFields::all, on); }

KeyRequest& KeyRequest::attributes(std::vector<std::string> attributes) {
  return api::set_field(*this, &RequestFields::attributes, std::optional(std::move(attributes)));
}

KeyRequest& KeyRequest::identity(std::string_view identity) {
  return api::set_field(*this, &RequestFields::identity, std::optional(std::string(identity)));
}

SecretKey issue_unrecorded(Context& context, const SecretKey& master, const KeyRequest& request) {
  authority::expect_master(master);
  if (!request.state().holder.empty()) refuse("only a ledger can record a key's holder");
  return authority::make_key(context, master, request.state(), std::nullopt).key;
}

}  // namespace latcrypt
