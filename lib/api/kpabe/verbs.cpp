// The public functions of latcrypt/kpabe.hpp.

#include "api/kpabe/ciphertext.hpp"
#include "api/kpabe/keys.hpp"
#include "api/kpabe/plan.hpp"
#include "core/policy.hpp"
#include "core/reading.hpp"
#include "latcrypt/kpabe.hpp"
#include "latcrypt/reason.hpp"

// In this namespace a bare PublicKey or Plan is the scheme's own; the API's handles are written in full.
namespace latcrypt::kpabe {
namespace {

using namespace api::kpabe;
using api::Kind;
using api::state_as;

Bytes copy_of(const Buffer& buffer) { return {buffer.bytes().begin(), buffer.bytes().end()}; }

KeyPair key_pair(const Params& params, const Schema& schema, Bytes lattice_key, ByteView trapdoor_seed) {
  const auto key = std::make_shared<const Public>(params, schema, std::move(lattice_key));
  const auto master = std::make_shared<Master>(key);
  master->secret.assign(trapdoor_seed.begin(), trapdoor_seed.end());
  return {latcrypt::PublicKey(key), SecretKey(master)};
}

// What eval needs of a plan or of a public key.
struct Evaluation {
  const api::Label& key;
  const Params& params;
  const policy::Diagram& diagram;
  bool planned;
  std::function<Ciphertext(const std::shared_ptr<Backend>&, Ciphertext&&)> evaluate;
};

void eval_file(api::Engine& engine, const Evaluation& job, Source& in, Sink& out,
               const EvalOptions& options) {
  const ProgressScope progress = engine.watch("evaluating the policy");
  api::WatchedSource watched(engine, "evaluating", in);
  api::read_file(watched, [&](const api::Label& label, file::Reader& reader) {
    label.expect(kScheme, Kind::ciphertext);
    label.expect_from(job.key);
    const policy::Path path = job.diagram.walk(read_values(reader.header(), job.params));
    if (!path.accepted) throw Error(Cause::denied, "its attributes do not satisfy the policy");

    const std::size_t steps = path.nodes.size();
    const auto backend =
        engine.backend(job.planned ? api::Work{nodes_work(job.params, steps), wires_work(job.params, steps)}
                                   : api::Work{0, nodes_work(job.params, job.diagram.nodes.size())});
    const Received received =
        read_evaluated(reader, *backend, job.params, std::bind_front(job.evaluate, backend));
    file::Writer writer(reader.header());
    add_evaluated(writer, received, job.diagram);
    api::rewrite_ciphertext(writer, reader, out, options.armor);
  });
}

}  // namespace

KeyPair setup(Context& context, const Schema& schema) {
  const Params params = Params::for_wires(schema.state().schema.wires());
  const lattice::Authority made =
      setup(*context.engine().backend({.each = wires_work(params, 1)}), params, Seed::random());
  return key_pair(params, schema, made.lattice_key, made.trapdoor_seed.bytes);
}

KeyPair extend(const SecretKey& master, const Schema& schema) {
  const Public& old = *state_as<Master>(master, kScheme, Kind::master_key).key();
  old.schema().state().schema.check_extension(schema.state().schema);
  return key_pair(old.params(), schema, old.lattice_key(), master.state().secret);
}

SecretKey keygen(Context& context, const SecretKey& master, const Policy& policy,
                 const KeygenOptions& options) {
  const auto& key = state_as<Master>(master, kScheme, Kind::master_key).key();
  const policy::Diagram& diagram = api::compiled_over(key->schema(), policy).diagram;
  if (policy.always_holds() && !options.all) {
    throw DetailedError(Cause::request, "the policy always holds, so its key would open everything",
                        Reason::policy_always_holds);
  }
  const ProgressScope progress = context.engine().watch("making the key");
  const auto backend = context.engine().backend({.each = nodes_work(key->params(), policy.nodes())});
  const PolicyKey issued = api::about(master.state().origin, [&] {
    return keygen(key->on(backend)->key, Seed::from(master.state().secret), diagram,
                  hedged_seed("kpabe key", master.state().secret, diagram.encode()));
  });

  const auto user = std::make_shared<User>(key, policy.text(), diagram, copy_of(packed(issued.b_f)));
  user->secret.resize(user->secret_size());
  pack(user->secret, issued.alpha);
  return SecretKey(user);
}

void encrypt(Context& context, const latcrypt::PublicKey& key, const std::vector<std::string>& attributes,
             Source& in, Sink& out, const EncryptOptions& options) {
  const auto& state = state_as<Public>(key, kScheme, Kind::public_key);
  const policy::WireValues values =
      api::encode_record(context.engine(), state.schema().state().schema, attributes);
  encrypt_values(context.engine(), state, values, in, out, options);
}

latcrypt::Plan plan(Context& context, const latcrypt::PublicKey& key, const Policy& policy) {
  const auto& state = state_as<Public>(key, kScheme, Kind::public_key);
  const policy::Diagram& diagram = api::compiled_over(state.schema(), policy).diagram;
  const ProgressScope progress = context.engine().watch("planning");
  const auto backend = context.engine().backend({.once = nodes_work(state.params(), policy.nodes())});
  const Wires wires(*backend, state.params(), state.public_seed());
  const Buffer rows = Plan(wires, diagram).packed_rows();
  return latcrypt::Plan(
      std::make_shared<StoredPlan>(state.label, state.params(), state.public_seed(), diagram, copy_of(rows)));
}

void eval(Context& context, const latcrypt::Plan& plan, Source& in, Sink& out, const EvalOptions& options) {
  const auto& state = state_as<StoredPlan>(plan, kScheme, Kind::plan);
  const auto by_plan = std::bind_front(&StoredPlan::evaluate, &state);
  eval_file(context.engine(), {state.label, state.params(), state.diagram(), true, by_plan}, in, out,
            options);
}

void eval(Context& context, const latcrypt::PublicKey& key, const Policy& policy, Source& in, Sink& out,
          const EvalOptions& options) {
  const auto& state = state_as<Public>(key, kScheme, Kind::public_key);
  const policy::Diagram& diagram = api::compiled_over(state.schema(), policy).diagram;
  const auto in_one_pass = [&](const std::shared_ptr<Backend>& backend, Ciphertext&& whole) {
    return evaluate(Wires(*backend, state.params(), state.public_seed()), diagram, std::move(whole));
  };
  eval_file(context.engine(), {state.label, state.params(), diagram, false, in_one_pass}, in, out, options);
}

}  // namespace latcrypt::kpabe
