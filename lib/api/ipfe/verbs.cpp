// This file has the public functions of latcrypt/ipfe.hpp.

#include "api/ipfe/blocks.hpp"
#include "api/ipfe/model.hpp"
#include "api/ipfe/table.hpp"
#include "core/reading.hpp"
#include "ipfe/keys.hpp"
#include "latcrypt/ipfe.hpp"
#include "latcrypt/reason.hpp"

namespace latcrypt::ipfe {
namespace {

using namespace api::ipfe;
using api::Kind;
using api::state_as;

KeyPair make_authority(api::Engine& engine, const Layout& layout) {
  const api::ipfe::Params params = params_for(layout);
  engine.progress({"making the keys"});
  const Seed seed = Seed::random();
  Bytes packed_key(params.lattice.key_bytes(params.lattice.length()));
  make_public_key(packed_key, *engine.backend({.each = elements_work(params)}), params.lattice, seed);

  const Authority authority{params, public_seed_of(seed), sha256(packed_key)};
  const auto master = std::make_shared<Master>(authority);
  master->secret.assign(seed.bytes.begin(), seed.bytes.end());
  return {PublicKey(std::make_shared<Public>(authority, std::move(packed_key))), SecretKey(master)};
}

SecretKey issue(api::Engine& engine, const Master& master, std::vector<std::int64_t> vectors,
                std::optional<Classifier> classifier) {
  const api::ipfe::Params& params = master.authority().params;
  const std::size_t length = params.layout.columns.length;
  engine.progress({"making the key"});
  const auto backend = engine.backend({.each = vectors_work(params, vectors.size() / length)});
  const auto user = std::make_shared<User>(master.authority(), std::move(vectors), std::move(classifier));
  user->secret.resize(user->secret_size());
  make_vector_keys(user->secret, *backend, params.lattice, master.seed(), user->lattice_vectors());
  return SecretKey(user);
}

}  // namespace

Model Model::load(Source& in) {
  return Model(std::make_shared<api::ModelState>(
      api::ModelState{api::about(in.name(), [&] { return svm::Model::read(in); }), in.name()}));
}

KeyPair setup(Context& context, const Shape& shape) {
  return make_authority(context.engine(),
                        {{shape.length}, {"x", shape.x.max, shape.x.step}, {"y", shape.y.max, shape.y.step}});
}

KeyPair setup(Context& context, const Model& model, const ModelOptions& options) {
  const api::ModelState& state = model.state();
  const rows::Grid x = x_grid_for(state.model, options.x);
  const Layout layout = api::about(state.origin, [&] { return layout_for(state.model, options.length, x); });
  if (!layout.x.rounds() && state.model.has_fractions()) {
    context.engine().warn(DetailedError(Cause::request,
                                        "the model was trained on fractions, but rows must be whole numbers",
                                        Reason::model_has_fractions));
  }
  return make_authority(context.engine(), layout);
}

SecretKey keygen(Context& context, const SecretKey& master, Source& vectors, const TableOptions& table) {
  return keygen(context, master, vectors, table, std::nullopt);
}

SecretKey keygen(Context& context, const SecretKey& master, Source& vectors, const TableOptions& table,
                 LabelColumn label) {
  const auto& state = state_as<Master>(master, kScheme, Kind::master_key);
  const api::ipfe::Params& params = state.authority().params;
  return issue(
      context.engine(), state,
      read_vectors(context.engine(), vectors, params.layout, table, label, User::max_vectors(params)), {});
}

SecretKey keygen(Context& context, const SecretKey& master, const Model& model) {
  const auto& state = state_as<Master>(master, kScheme, Kind::master_key);
  RoundedModel rounded = api::about(
      model.state().origin, [&] { return round_model(model.state().model, state.authority().params); });
  return issue(context.engine(), state, std::move(rounded.vectors), std::move(rounded.classifier));
}

Disclosure disclosure(const SecretKey& key) {
  return state_as<User>(key, kScheme, Kind::user_key).disclosure();
}

void encrypt(Context& context, const PublicKey& key, Source& rows, Sink& out, const TableOptions& table,
             const EncryptOptions& options) {
  encrypt(context, key, rows, out, table, options, std::nullopt);
}

void encrypt(Context& context, const PublicKey& key, Source& rows, Sink& out, const TableOptions& table,
             const EncryptOptions& options, LabelColumn label) {
  const auto& state = state_as<Public>(key, kScheme, Kind::public_key);
  if (options.compress)
    throw DetailedError(Cause::request, "ipfe encrypts numbers one by one, and cannot compress them",
                        Reason::cannot_compress);
  const Params& lattice = state.params().lattice;
  // A value takes about two bytes of text.
  const std::uint64_t expected_blocks = 1 + rows.size_hint() / (2 * lattice.length() * lattice.ring().n());
  const auto backend = context.engine().backend(
      {.each = static_cast<double>(expected_blocks) * elements_work(state.params())});

  api::WatchedSource watched(context.engine(), "encrypting", rows);
  RowBlocks reader(watched, state.params(), table, label);
  Secret<std::int64_t> columns = reader.next();
  file::Value header = state.label.as(Kind::ciphertext).header();
  reader.note_width(header);
  BlockWriter writer(std::move(header), out, options.armor);
  for (; !columns.empty(); columns = reader.next())
    writer.write(columns.size() / lattice.length(), state.encrypt(backend, columns).bytes());
  writer.finish();
  reader.warn(context.engine());
}

void classify(Context& context, const SecretKey& key, Source& in, Sink& out, const ClassifyOptions& options) {
  const auto& user = state_as<User>(key, kScheme, Kind::user_key);
  const Classifier& classifier = user.classifier();
  api::WatchedSource watched(context.engine(), "classifying", in);
  api::read_file(watched, [&](const api::Label& label, file::Reader& reader) {
    label.expect(kScheme, Kind::ciphertext);
    label.expect_from(user.label);
    user.classify(context.engine(), classifier, reader, out, options.scores);
    warn_of_width(context.engine(), in.name(), reader.header(), user.params().layout.columns.length);
  });
}

}  // namespace latcrypt::ipfe
