#include "api/pre/scheme.hpp"

#include "api/pre/ciphertext.hpp"
#include "api/pre/keys.hpp"
#include "api/pre/polynomials.hpp"
#include "core/lattice.hpp"

namespace latcrypt::api::pre {
namespace {

using file::Value;

class Files final : public Scheme {
 public:
  [[nodiscard]] Value describe_params(const Value& stored) const override {
    const math::Params& params = read_params(stored);
    return with_security(params_value(params)).set("hop_limit", params.hop_limit());
  }

  std::shared_ptr<PublicKeyState> read_public_key(const Label& label, file::Reader& reader) const override {
    return Public::read(params_of(label), label.fingerprint, reader);
  }

  std::shared_ptr<SecretKeyState> read_secret_key(const Label& label, file::Reader& reader) const override {
    const math::Params& params = params_of(label);
    if (label.kind == Kind::reencryption_key) {
      return std::make_shared<ReencryptionKey>(
          label.fingerprint, Public::read(params, reader.header()["recipient"].digest(), reader));
    }
    label.expect(label.scheme, Kind::secret_key);
    return std::make_shared<Private>(Public::read(params, label.fingerprint, reader));
  }

  void describe(const Label& label, file::Reader& reader, const PublicKeyState* key,
                Value& report) const override {
    label.expect(label.scheme, Kind::ciphertext);
    const math::Params& params = params_of(label);
    const unsigned hops = read_hops(reader.header(), params);
    const bool polynomials = holds_polynomials(reader.header());
    const std::size_t count = polynomials ? read_count(reader.header(), params) : 1;
    reader.read("c0", count * params.c0_bytes(polynomials ? params.ring().n() : kSeedBits));
    reader.read("c1", count * params.c1_bytes());

    report.set("hops", hops).set("hops_left", params.hop_limit() - hops);
    if (polynomials) {
      report.set("polynomials", count);
    } else {
      report.set("checkable", is_checkable(reader.header(), params));
    }
    if (key != nullptr) report.set("for_this_key", key->label.fingerprint == label.fingerprint);
  }
};

}  // namespace

const Scheme& scheme() {
  static const Files files;
  return files;
}

}  // namespace latcrypt::api::pre
