#include "api/kpabe/scheme.hpp"

#include "api/kpabe/ciphertext.hpp"
#include "api/kpabe/keys.hpp"
#include "api/kpabe/plan.hpp"
#include "core/lattice.hpp"
#include "core/policy.hpp"

namespace latcrypt::api::kpabe {
namespace {

using file::Value;

class Files final : public AuthorityFiles<Public, Master, User> {
 public:
  [[nodiscard]] Value describe_params(const Value& params) const override {
    return with_security(params_value(read_params(params)));
  }

  std::shared_ptr<PlanState> read_plan(const Label& label, file::Reader& reader) const override {
    return StoredPlan::read(label, reader);
  }

  void describe(const Label& label, file::Reader& reader, const PublicKeyState* key,
                Value& report) const override {
    label.expect(Role::ciphertext);
    const math::Params params = read_params(label.params);
    const policy::WireValues values = read_values(reader.header(), params);
    const bool evaluated = label.kind == Kind::evaluated_ciphertext;
    reader.read("head", params.head_bytes());
    reader.read("body", body_size(params, evaluated));

    report.set("wires", reader.header()["wires"]);
    if (evaluated) report.set("policy_id", reader.header()["policy_id"].digest());
    if (key != nullptr) report.set("attributes", describe_record(key->schema(), values));
  }
};

}  // namespace

const Scheme& scheme() {
  static const Files files;
  return files;
}

}  // namespace latcrypt::api::kpabe
