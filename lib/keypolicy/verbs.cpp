// The public functions of latcrypt/kpabe.hpp, for every construction.

#include "core/archive_verbs.hpp"
#include "core/policy.hpp"
#include "core/reading.hpp"
#include "keypolicy/envelope.hpp"
#include "keypolicy/parts.hpp"
#include "latcrypt/kpabe.hpp"
#include "latcrypt/printable.hpp"
#include "latcrypt/reason.hpp"

namespace latcrypt::kpabe {
namespace {

const keypolicy::Construction& known(std::string_view scheme) {
  const keypolicy::Construction* construction = keypolicy::construction_named(scheme);
  if (construction == nullptr)
    throw Error(Cause::request, "there is no key-policy scheme '" + printable(scheme) + "'");
  return *construction;
}

void eval_file(api::Engine& engine, const api::Label& key, const keypolicy::Evaluator& evaluator,
               const std::function<Plan()>& plan, Source& in, Sink& out, const EvalOptions& options) {
  const ProgressScope progress = engine.watch("evaluating the policy");
  api::WatchedSource watched(engine, "evaluating", in);
  api::read_file(watched, [&](const api::Label& label, file::Reader& reader) {
    if (role_of(label.kind) == api::Role::archive)
      return archive::cut(plan(), label, reader, out, options.armor);
    label.expect(key.scheme, api::Kind::ciphertext);
    label.expect_from(key);
    keypolicy::write_evaluated(engine, evaluator, reader, out, options.armor);
  });
}

}  // namespace

std::vector<std::string> schemes() {
  std::vector<std::string> names;
  for (const keypolicy::Construction* construction : keypolicy::constructions())
    names.emplace_back(construction->name());
  return names;
}

std::string summary(std::string_view scheme) { return std::string(known(scheme).summary()); }

KeyPair setup(Context& context, const Schema& schema) {
  return keypolicy::constructions().front()->setup(context.engine(), schema);
}

KeyPair setup_scheme(Context& context, std::string_view scheme, const Schema& schema) {
  return known(scheme).setup(context.engine(), schema);
}

KeyPair extend(const SecretKey& master, const Schema& schema) {
  KeyPair extended = keypolicy::master_part(master).extend(schema);
  api::refuse_new_restriction(master.public_key().schema(), schema);
  return extended;
}

SecretKey keygen(Context& context, const SecretKey& master, const Policy& policy,
                 const KeygenOptions& options) {
  const keypolicy::MasterPart& part = keypolicy::master_part(master);
  api::compiled_over(master.public_key().schema(), policy);
  if (policy.always_holds() && !options.all) {
    throw DetailedError(Cause::request, "the policy always holds, so its key would open everything",
                        Reason::policy_always_holds);
  }
  const ProgressScope progress = context.engine().watch("making the key");
  return part.keygen(context.engine(), api::restricted(policy), std::nullopt);
}

void encrypt(Context& context, const PublicKey& key, const std::vector<std::string>& attributes, Source& in,
             Sink& out, const EncryptOptions& options) {
  encrypt(context, key, attributes, EncryptSettings(options), in, out);
}

void encrypt(Context& context, const PublicKey& key, const std::vector<std::string>& attributes,
             const EncryptSettings& settings, Source& in, Sink& out) {
  const keypolicy::PublicPart& part = keypolicy::public_part(key);
  api::Engine& engine = context.engine();
  const keypolicy::Record record = api::read_record(engine, key.schema().state().schema, attributes);
  keypolicy::Encapsulation made = std::move(part.encapsulate(engine, {&record, 1}).front());
  made.keys.audience = api::ForAttributes{key.schema(), record};
  api::write_ciphertext(engine, made.keys, made.draft.writer, in, out, settings);
}

Plan plan(Context& context, const PublicKey& key, const Policy& policy) {
  const keypolicy::PublicPart& part = keypolicy::public_part(key);
  api::compiled_over(key.schema(), policy);
  const ProgressScope progress = context.engine().watch("planning");
  return part.plan(context.engine(), api::restricted(policy));
}

void eval(Context& context, const Plan& plan, Source& in, Sink& out, const EvalOptions& options) {
  eval_file(
      context.engine(), plan.state().label, keypolicy::plan_part(plan), [&] { return plan; }, in, out,
      options);
}

void eval(Context& context, const PublicKey& key, const Policy& policy, Source& in, Sink& out,
          const EvalOptions& options) {
  const keypolicy::PublicPart& part = keypolicy::public_part(key);
  api::compiled_over(key.schema(), policy);
  const Policy restricted = api::restricted(policy);
  eval_file(
      context.engine(), key.state().label, *part.evaluator(restricted),
      [&] { return plan(context, key, policy); }, in, out, options);
}

}  // namespace latcrypt::kpabe
