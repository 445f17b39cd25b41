#include "capi/boundary.hpp"
#include "latcrypt/inspect.hpp"

using namespace latcrypt;
using namespace latcrypt::capi;

latcrypt_status latcrypt_schema_parse(latcrypt_context* context, const char* json, latcrypt_schema** schema) {
  return making(context, schema, [&](Context&) { return Schema::parse(required(json, "the JSON")); });
}

const char* latcrypt_schema_json(const latcrypt_schema* schema) {
  return schema == nullptr ? "" : schema->json.c_str();
}

void latcrypt_schema_free(latcrypt_schema* schema) { delete schema; }

latcrypt_status latcrypt_policy_parse(latcrypt_context* context, const latcrypt_schema* schema,
                                      const char* text, const char* const* grants, latcrypt_policy** policy) {
  return making(context, policy, [&](Context&) {
    const Policy parsed = Policy::parse(value_of(schema), required(text, "the text"));
    for (const std::string& warning : parsed.warnings()) context->warn({Cause::request, warning});
    return parsed.granting(list_of(grants));
  });
}

const char* latcrypt_policy_text(const latcrypt_policy* policy) {
  return policy == nullptr ? "" : policy->text.c_str();
}

// The answer is the status, so that a failure cannot be taken for a yes.
latcrypt_status latcrypt_policy_check(latcrypt_context* context, const latcrypt_policy* policy,
                                      const char* const* attributes) {
  return guarded(context, [&](Context&) {
    if (!value_of(policy).holds(list_of(attributes)))
      throw Error(Cause::denied, "the policy does not hold for these attributes");
  });
}

latcrypt_status latcrypt_policy_explain(latcrypt_context* context, const latcrypt_policy* policy,
                                        const latcrypt_public_key* key, latcrypt_sink* json) {
  return writing(context, json, [&](Context&, Sink& out) {
    out.write(bytes_of(explain(value_of(key), value_of(policy)).json));
  });
}

void latcrypt_policy_free(latcrypt_policy* policy) { delete policy; }
