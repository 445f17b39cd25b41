#include "capi/boundary.hpp"
#include "capi/options.hpp"
#include "latcrypt/pre.hpp"

using namespace latcrypt;
using namespace latcrypt::capi;

namespace {

KeyRequest policy_request(const latcrypt_policy* policy, const latcrypt_options* options) {
  return KeyRequest().policy(value_of(policy)).all(options_of(options, LATCRYPT_ALL).has(LATCRYPT_ALL));
}

KeyRequest attribute_request(const char* const* attributes) {
  return KeyRequest().attributes(list_of(attributes));
}

KeyRequest identity_request(const char* identity) {
  return KeyRequest().identity(required(identity, "the identity"));
}

SecretKey issue_to(Context& context, latcrypt_ledger* ledger, const char* holder, KeyRequest request) {
  if (holder != nullptr) request.holder(holder);
  return value_of(ledger).issue(context, request);
}

SecretKey warned_of_rank(const latcrypt_context& context, SecretKey key) {
  const ipfe::Disclosure facts = ipfe::disclosure(key);
  if (2 * facts.rank > facts.length) {
    context.warn({Cause::request, "the key reveals rank " + std::to_string(facts.rank) + " of " +
                                      std::to_string(facts.length) +
                                      ", so its holder can work out much or all of each row"});
  }
  return key;
}

}  // namespace

latcrypt_status latcrypt_keygen_policy(latcrypt_context* context, const latcrypt_secret_key* master,
                                       const latcrypt_policy* policy, const latcrypt_options* options,
                                       latcrypt_secret_key** key) {
  return making(context, key, [&](Context& inner) {
    return issue_unrecorded(inner, value_of(master), policy_request(policy, options));
  });
}

latcrypt_status latcrypt_keygen_attributes(latcrypt_context* context, const latcrypt_secret_key* master,
                                           const char* const* attributes, latcrypt_secret_key** key) {
  return making(context, key, [&](Context& inner) {
    return issue_unrecorded(inner, value_of(master), attribute_request(attributes));
  });
}

latcrypt_status latcrypt_keygen_identity(latcrypt_context* context, const latcrypt_secret_key* master,
                                         const char* identity, latcrypt_secret_key** key) {
  return making(context, key, [&](Context& inner) {
    return issue_unrecorded(inner, value_of(master), identity_request(identity));
  });
}

latcrypt_status latcrypt_keygen_reencryption(latcrypt_context* context, const latcrypt_secret_key* delegator,
                                             const latcrypt_public_key* recipient,
                                             latcrypt_secret_key** key) {
  return making(context, key,
                [&](Context& inner) { return pre::keygen(inner, value_of(delegator), value_of(recipient)); });
}

latcrypt_status latcrypt_keygen_vectors(latcrypt_context* context, const latcrypt_secret_key* master,
                                        const latcrypt_options* options, latcrypt_source* vectors,
                                        latcrypt_secret_key** key) {
  return making(context, key, [&](Context& inner) {
    const latcrypt_options& own = options_of(options, kRowOptions);
    return warned_of_rank(*context, ipfe::keygen(inner, value_of(master), value_of(vectors), row_format(own),
                                                 own.label_column));
  });
}

latcrypt_status latcrypt_keygen_model(latcrypt_context* context, const latcrypt_secret_key* master,
                                      latcrypt_source* model, latcrypt_secret_key** key) {
  return making(context, key, [&](Context& inner) {
    return warned_of_rank(*context,
                          ipfe::keygen(inner, value_of(master), ipfe::Model::load(value_of(model))));
  });
}

latcrypt_status latcrypt_issue_policy(latcrypt_context* context, latcrypt_ledger* ledger, const char* holder,
                                      const latcrypt_policy* policy, const latcrypt_options* options,
                                      latcrypt_secret_key** key) {
  return making(context, key, [&](Context& inner) {
    return issue_to(inner, ledger, holder, policy_request(policy, options));
  });
}

latcrypt_status latcrypt_issue_attributes(latcrypt_context* context, latcrypt_ledger* ledger,
                                          const char* holder, const char* const* attributes,
                                          latcrypt_secret_key** key) {
  return making(context, key, [&](Context& inner) {
    return issue_to(inner, ledger, holder, attribute_request(attributes));
  });
}

latcrypt_status latcrypt_issue_identity(latcrypt_context* context, latcrypt_ledger* ledger,
                                        const char* holder, const char* identity, latcrypt_secret_key** key) {
  return making(context, key,
                [&](Context& inner) { return issue_to(inner, ledger, holder, identity_request(identity)); });
}
