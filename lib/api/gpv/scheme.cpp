#include "api/gpv/scheme.hpp"

#include "api/gpv/keys.hpp"
#include "api/gpv/signature.hpp"
#include "core/lattice.hpp"

namespace latcrypt::api::gpv {
namespace {

using file::Value;

class Files final : public Scheme {
 public:
  [[nodiscard]] Value describe_params(const Value& params) const override {
    return with_security(only_params(params, params_value()));
  }

  std::shared_ptr<PublicKeyState> read_public_key(const Label& label, file::Reader& reader) const override {
    return Public::read(label, reader);
  }

  std::shared_ptr<SecretKeyState> read_secret_key(const Label& label, file::Reader& reader) const override {
    label.expect(kScheme, Kind::secret_key);
    return std::make_shared<Signing>(Public::read(label, reader));
  }

  void describe(const Label& label, file::Reader& reader, const PublicKeyState* key,
                Value& report) const override {
    report.set("salt", to_hex(Signature::read(label, reader).salt));
    if (key != nullptr) report.set("names_this_key", label.fingerprint == key->label.fingerprint);
  }
};

}  // namespace

const Scheme& scheme() {
  static const Files files;
  return files;
}

}  // namespace latcrypt::api::gpv
