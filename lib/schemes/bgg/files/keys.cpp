#include "bgg_files/keys.hpp"

#include "bgg_files/ciphertext.hpp"
#include "bgg_files/evaluators.hpp"
#include "core/policy.hpp"
#include "core/reading.hpp"
#include "keypolicy/diagram.hpp"

namespace latcrypt::bgg::files {

using file::Value;

void ExpandedKey::before_encrypting() {
  if (std::exchange(encrypted_before, true)) key.keep_rows(kCacheBytes);
}

Public::Public(const Params& params, const Schema& schema, Bytes lattice_key)
    : TrapdoorKey(kScheme, params_value(params), std::move(lattice_key), schema), params_(params) {}

std::shared_ptr<Public> Public::read(const api::Label& label, file::Reader& reader) {
  const Params params = read_params(label.params);
  const Schema schema = api::read_schema(reader);
  auto key = read_as<Public>(label, reader, params.gadget(), params, schema);
  if (schema.state().schema.wires() != params.wires()) label.params.refuse();
  return key;
}

void Public::explain(const Policy& policy, Value& report) const {
  report.set("gadget_products", policy.nodes() * (policy::kRadix - 1))
      .set("plan_bytes", policy.nodes() * params_.row_bytes())
      .set("ciphertext_bytes", ciphertext_bytes({}))
      .set("evaluated_bytes", params_.head_bytes() + params_.row_bytes());
}

std::shared_ptr<ExpandedKey> Public::on(const std::shared_ptr<Backend>& backend) const {
  return expanded_.on(backend, [&] { return ExpandedKey{{*backend, params_, lattice_key()}}; });
}

std::vector<keypolicy::Encapsulation> Public::encapsulate(api::Engine& engine,
                                                          std::span<const keypolicy::Record> records) const {
  const auto expanded =
      on(engine.backend({.each = wires_work(params_, records.size() * params_.wires()),
                         .hashed_bytes = static_cast<double>(records.size()) * hashed_bytes(params_)}));
  std::vector<keypolicy::Encapsulation> made;
  for (const keypolicy::Record& record : records) {
    expanded->before_encrypting();
    const Seed seed = Seed::random();
    auto [whole, body_hash] = encrypt_and_hash(expanded->key, authority(), record.wires, seed);
    made.push_back(draft_whole(label, seed, std::move(whole), body_hash));
  }
  return made;
}

std::size_t Public::ciphertext_bytes(const keypolicy::Record& /*record*/) const {
  return params_.head_bytes() + body_size(params_, /*evaluated=*/false);
}

Plan Public::plan(api::Engine& engine, const Policy& policy) const {
  return make_plan(engine, label, {params_, public_seed(), policy.state().policy.diagram});
}

std::unique_ptr<keypolicy::Evaluator> Public::evaluator(const Policy& policy) const {
  return streaming_evaluator({params_, public_seed(), policy.state().policy.diagram});
}

KeyPair key_pair(const Params& params, const Schema& schema, Bytes lattice_key, ByteView trapdoor_seed) {
  const auto key = std::make_shared<const Public>(params, schema, std::move(lattice_key));
  return api::key_pair(std::make_shared<Master>(key), trapdoor_seed);
}

KeyPair Master::extend(const Schema& schema) const {
  key()->schema().state().schema.check_extension(schema.state().schema);
  return key_pair(key()->params(), schema, key()->lattice_key(), secret);
}

PolicyKey Master::sample(const std::shared_ptr<Backend>& backend, const policy::Diagram& diagram) const {
  return api::about(origin, [&] {
    return bgg::keygen(key()->on(backend)->key, Seed::from(secret), diagram,
                       hedged_seed("kpabe key", secret, diagram.encode()));
  });
}

SecretKey Master::keygen(api::Engine& engine, const Policy& policy,
                         std::optional<keypolicy::Serial> /*serial*/) const {
  keypolicy::PolicyText text(policy);
  const policy::Diagram& diagram = policy.state().policy.diagram;
  const auto backend = engine.backend({.each = nodes_work(key()->params(), diagram.nodes.size())});
  const PolicyKey issued = sample(backend, diagram);

  const Buffer b_f = packed(issued.b_f);
  const auto user =
      std::make_shared<User>(key(), std::move(text), diagram, Bytes(b_f.bytes().begin(), b_f.bytes().end()));
  user->secret.resize(user->secret_size());
  pack(user->secret, issued.alpha);
  return SecretKey(user);
}

User::User(const std::shared_ptr<const Public>& key, keypolicy::PolicyText text, policy::Diagram diagram,
           Bytes b_f)
    : UserOf(key, key->params().alpha_bytes()),
      text_(std::move(text)),
      diagram_(std::move(diagram)),
      b_f_(std::move(b_f)) {}

std::shared_ptr<User> User::read(const std::shared_ptr<const Public>& key, file::Reader& reader) {
  keypolicy::PolicyText text(reader);
  policy::Diagram diagram = keypolicy::read_diagram(reader, key->params().wires());
  Bytes b_f = reader.read("row", key->params().row_bytes());
  return std::make_shared<User>(key, std::move(text), std::move(diagram), std::move(b_f));
}

void User::write(file::Writer& writer) const {
  SecretOf::write(writer);
  text_.write(writer);
  keypolicy::write_diagram(writer, diagram_);
  writer.add("row", b_f_);
}

void User::describe(Value& report) const {
  text_.describe(
      key()->schema(), [&](const policy::Policy& meant) { return meant.diagram == diagram_; }, report);
  keypolicy::describe_diagram(diagram_, report);
  SecretOf::describe(report);
}

bool User::admits(const keypolicy::EnvelopeHeader& envelope) const {
  return envelope.wires.size() == key()->params().wires() && diagram_.walk(envelope.wires).accepted;
}

keypolicy::Registration User::registration() const {
  return {label.scheme, label.params.canonical(), key()->public_seed(), diagram_.encode()};
}

}  // namespace latcrypt::bgg::files
