#include "files/batch.hpp"
#include "latcrypt/kpabe.hpp"
#include "options/attribute_flags.hpp"

namespace latcrypt::cli {
namespace {

constexpr Flag kPlan{"--plan", "FILE", "In place of -p and a policy: a plan from 'latcrypt policy -o'"};

constexpr const char* kExamples = R"(
latcrypt setup kpabe --attributes hr,legal,urgent -o hub
echo 'Please call.' | latcrypt encrypt -p hub.pub -A legal -o call.lc
latcrypt eval -p hub.pub --policy 'legal or hr' -o call-small.lc call.lc

# Do the policy's share of the work once, for any number of files.
latcrypt policy -p hub.pub 'legal or hr' -o hub.plan
latcrypt eval --plan hub.plan --output-dir small call.lc
)";

Transform evaluator(Session& session, std::size_t inputs) {
  Context& context = session.context();
  const kpabe::EvalOptions options{.armor = session.args().has(kArmor)};
  const auto following = [&](const Plan& plan) -> Transform {
    return [&context, plan, options](Source& in, Sink& out) { kpabe::eval(context, plan, in, out, options); };
  };
  if (session.args().exactly_one({kPolicy, kPolicyFile, kPlan}) == kPlan) {
    session.args().at_most_one({kPlan, kPublicKey});
    session.args().at_most_one({kPlan, kGrant});
    return following(Plan::load(session.open(kPlan)));
  }
  const PublicKey key = session.public_key();
  const Policy policy = read_policy(session, key.schema()).granting(session.args().values(kGrant));
  if (inputs > 1) return following(kpabe::plan(context, key, policy));
  return [&context, key, policy, options](Source& in, Sink& out) {
    kpabe::eval(context, key, policy, in, out, options);
  };
}

void run(Session& session) {
  Batch batch(session, {});
  batch.run(Content::encoded, evaluator(session, batch.size()));
}

}  // namespace

Command eval_command() {
  return {.name = "eval",
          .summary = "Shrink key-policy ciphertexts for the holders of one policy, with no secret",
          .details =
              "Exits 3 if the policy does not hold for the file's attributes. Of a sealed table or folder,\n"
              "it cuts out the part that the policy admits.\n",
          .operands = kInputFiles,
          .flags = {kPublicKey, kPolicy, kPolicyFile, kGrant, kPlan, kOutput,
                    kOutputDir.with_help("Write each input under its own name in DIR"), kArmor},
          .examples = kExamples,
          .run = run};
}

}  // namespace latcrypt::cli
