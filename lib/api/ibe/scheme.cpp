#include "api/ibe/scheme.hpp"

#include "api/ibe/identity.hpp"
#include "api/ibe/keys.hpp"
#include "core/lattice.hpp"

namespace latcrypt::api::ibe {
namespace {

using file::Value;

class Files final : public AuthorityFiles<Public, Master, User> {
 public:
  [[nodiscard]] Value describe_params(const Value& params) const override {
    return with_security(only_params(params, gadget_params(standard_gadget())));
  }

  void describe(const Label& label, file::Reader& reader, const PublicKeyState* /*key*/,
                Value& report) const override {
    label.expect(math::kScheme, Kind::ciphertext);
    const Recipients recipients = Recipients::read(reader);
    skip_slots(recipients.readers(), reader);
    report.set("identities", Value::list({recipients.identities.begin(), recipients.identities.end()}));
  }
};

}  // namespace

const Scheme& scheme() {
  static const Files files;
  return files;
}

}  // namespace latcrypt::api::ibe
