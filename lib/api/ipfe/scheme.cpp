#include "api/ipfe/scheme.hpp"

#include "api/ipfe/blocks.hpp"
#include "api/ipfe/user.hpp"
#include "api/lattice.hpp"

namespace latcrypt::api::ipfe {
namespace {

using file::Value;

class Files final : public Scheme {
 public:
  [[nodiscard]] Value describe_params(const Value& params) const override {
    return with_security(params_value(read_params(params)));
  }

  std::shared_ptr<PublicKeyState> read_public_key(const Label& label, file::Reader& reader) const override {
    return Public::read(label, reader);
  }

  std::shared_ptr<SecretKeyState> read_secret_key(const Label& label, file::Reader& reader) const override {
    if (label.kind == Kind::user_key) return User::read(label, reader);
    label.expect(kScheme, Kind::master_key);
    return std::make_shared<Master>(Authority::read(label, reader));
  }

  void describe(const Label& label, file::Reader& reader, const PublicKeyState* /*key*/,
                Value& report) const override {
    label.expect(kScheme, Kind::ciphertext);
    const Params params = read_params(label.params);
    BlockReader blocks(reader, params.lattice);
    std::size_t total = 0;
    while (const std::size_t rows = blocks.next()) {
      blocks.skip();
      total += rows;
    }
    report.set("rows", total);
  }
};

}  // namespace

const Scheme& scheme() {
  static const Files files;
  return files;
}

}  // namespace latcrypt::api::ipfe
