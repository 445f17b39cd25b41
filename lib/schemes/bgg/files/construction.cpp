#include "bgg_files/construction.hpp"

#include "bgg_files/ciphertext.hpp"
#include "bgg_files/evaluators.hpp"
#include "bgg_files/keys.hpp"
#include "core/lattice.hpp"
#include "core/policy.hpp"

namespace latcrypt::bgg {
namespace files {
namespace {

class Construction final : public keypolicy::Construction, public api::AuthorityFiles<Public, Master, User> {
 public:
  [[nodiscard]] std::string_view name() const override { return kScheme; }
  [[nodiscard]] std::string_view summary() const override {
    return "Key-policy ABE: attributes on the data, a policy in the key";
  }
  [[nodiscard]] const api::Scheme& files() const override { return *this; }

  KeyPair setup(api::Engine& engine, const Schema& schema) const override {
    schema.state().schema.require_no_texts();
    const Params params = Params::for_wires(schema.state().schema.wires());
    const lattice::Authority made =
        bgg::setup(*engine.backend({.each = wires_work(params, 1)}), params, Seed::random());
    return key_pair(params, schema, made.lattice_key, made.trapdoor_seed.bytes);
  }

  [[nodiscard]] std::unique_ptr<keypolicy::RegisteredEvaluator> accept(
      const keypolicy::Registration& registration) const override {
    return files::accept(registration);
  }

  keypolicy::EnvelopeHeader read_envelope_header(const api::Label& ciphertext,
                                                 file::Reader& reader) const override {
    return files::read_envelope_header(ciphertext, reader.header());
  }

  [[nodiscard]] file::Value describe_params(const file::Value& params) const override {
    return api::with_security(params_value(read_params(params)));
  }

  std::shared_ptr<api::PlanState> read_plan(const api::Label& label, file::Reader& reader) const override {
    return files::read_plan(label, reader);
  }

  void describe(const api::Label& label, file::Reader& reader, const api::PublicKeyState* key,
                file::Value& report) const override {
    label.expect(api::Role::ciphertext);
    const Params params = read_params(label.params);
    const policy::WireValues values = read_values(reader.header(), params);
    const bool evaluated = label.kind == api::Kind::evaluated_ciphertext;
    reader.read("head", params.head_bytes());
    reader.read("body", body_size(params, evaluated));

    report.set("wires", reader.header()["wires"]);
    if (evaluated) report.set("policy_id", reader.header()["policy_id"].digest());
    if (key != nullptr) report.set("attributes", api::describe_record(key->schema(), values));
  }
};

}  // namespace
}  // namespace files

const keypolicy::Construction& construction() {
  static const files::Construction instance;
  return instance;
}

}  // namespace latcrypt::bgg
