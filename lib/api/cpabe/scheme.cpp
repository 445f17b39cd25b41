#include "api/cpabe/scheme.hpp"

#include "api/cpabe/clauses.hpp"
#include "api/cpabe/keys.hpp"
#include "core/lattice.hpp"

namespace latcrypt::api::cpabe {
namespace {

using file::Value;
using policy::Clause;

class Files final : public AuthorityFiles<Public, Master, User> {
 public:
  [[nodiscard]] Value describe_params(const Value& params) const override {
    return with_security(params_value(read_params(params)));
  }

  void describe(const Label& label, file::Reader& reader, const PublicKeyState* key,
                Value& report) const override {
    label.expect(math::kScheme, Kind::ciphertext);
    const math::Params params = read_params(label.params);
    const std::vector<Clause> clauses = read_clauses(reader, params);
    skip_slots(readers_of(params, clauses), reader);
    report.set("clauses", clauses.size());
    if (key != nullptr) report.set("cover", describe_cover(key->schema(), clauses));
  }
};

}  // namespace

const Scheme& scheme() {
  static const Files files;
  return files;
}

}  // namespace latcrypt::api::cpabe
