#include "api/ipfe/scheme.hpp"

#include "api/ipfe/blocks.hpp"
#include "api/ipfe/user.hpp"
#include "core/key_files.hpp"
#include "core/lattice.hpp"

namespace latcrypt::api::ipfe {
namespace {

using file::Value;

class Files final : public AuthorityFiles<Public, Master, User, Authority> {
 public:
  [[nodiscard]] Value describe_params(const Value& params) const override {
    return with_security(params_value(read_params(params)));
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
