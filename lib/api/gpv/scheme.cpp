#include "api/gpv/scheme.hpp"

#include <algorithm>

#include "api/gpv/keys.hpp"
#include "api/lattice.hpp"
#include "api/reading.hpp"

namespace latcrypt::api::gpv {
namespace {

using file::Value;

std::shared_ptr<Public> read_public(const Label& label, file::Reader& reader) {
  auto key = std::make_shared<Public>(TrapdoorKey::read_lattice_key(reader, math::Params::standard().gadget));
  key->expect_ids(label);
  return key;
}

class Files final : public Scheme {
 public:
  [[nodiscard]] Value describe_params(const Value& params) const override {
    return with_security(only_params(params, params_value()));
  }

  std::shared_ptr<PublicKeyState> read_public_key(const Label& label, file::Reader& reader) const override {
    return read_public(label, reader);
  }

  std::shared_ptr<SecretKeyState> read_secret_key(const Label& label, file::Reader& reader) const override {
    label.expect(kScheme, Kind::secret_key);
    return std::make_shared<Signing>(read_public(label, reader));
  }

  void describe(const Label& label, file::Reader& reader, const PublicKeyState* key,
                Value& report) const override {
    report.set("salt", to_hex(Signature::read(label, reader).salt));
    if (key != nullptr) report.set("names_this_key", label.fingerprint == key->label.fingerprint);
  }
};

}  // namespace

Value params_value() {
  const math::Params& params = math::Params::standard();
  return gadget_params(params.gadget).set("width", static_cast<std::int64_t>(params.widths.preimage));
}

std::shared_ptr<math::Verifier> Public::on(const std::shared_ptr<Backend>& backend) const {
  return about(origin, [&] {
    return expanded_.on(backend,
                        [&] { return math::Verifier(*backend, math::Params::standard(), lattice_key()); });
  });
}

std::shared_ptr<math::Signer> Signing::on(const std::shared_ptr<Backend>& backend) const {
  return about(origin, [&] {
    return expanded_.on(backend, [&] {
      return math::Signer(*backend, math::Params::standard(), {key()->lattice_key(), Seed::from(secret)});
    });
  });
}

Signature Signature::read(const Label& label, file::Reader& reader) {
  label.expect(kScheme, Kind::signature);
  only_params(label.params, params_value());
  // Nothing signs the header, so it may hold no field but those that verification checks.
  if (label.authority || Value(reader.header()).erase("sections").canonical() != label.header().canonical()) {
    throw Error(Cause::damaged, "damaged or forged: the signature's header has an unknown field");
  }
  Signature signature{{}, reader.read("signature", sizeof(salt) + math::Params::standard().vector_bytes())};
  reader.finish();
  reader.input().expect_end();
  std::ranges::copy(ByteView(signature.vector).last(sizeof(salt)), signature.salt.begin());
  signature.vector.resize(math::Params::standard().vector_bytes());
  return signature;
}

void Signature::write(const Label& key, Sink& sink, bool armor) const {
  Bytes content = vector;
  content.insert(content.end(), salt.begin(), salt.end());
  file::Writer writer(key.as(Kind::signature).header());
  writer.add("signature", content);
  file::Output out(sink, armor);
  writer.write(out);
  out.finish();
}

const Scheme& scheme() {
  static const Files files;
  return files;
}

}  // namespace latcrypt::api::gpv
