#include "api/ibe/scheme.hpp"

#include <algorithm>

#include "api/ibe/identity.hpp"
#include "api/ibe/keys.hpp"
#include "api/lattice.hpp"
#include "api/reading.hpp"
#include "policy/text.hpp"

namespace latcrypt::api::ibe {
namespace {

using file::Value;

std::shared_ptr<Public> read_public(const Label& label, file::Reader& reader) {
  auto key = std::make_shared<Public>(TrapdoorKey::read_lattice_key(reader, standard_gadget()));
  key->expect_ids(label);
  return key;
}

class Files final : public Scheme {
 public:
  [[nodiscard]] Value describe_params(const Value& params) const override {
    return with_security(only_params(params, gadget_params(standard_gadget())));
  }

  std::shared_ptr<PublicKeyState> read_public_key(const Label& label, file::Reader& reader) const override {
    return read_public(label, reader);
  }

  std::shared_ptr<SecretKeyState> read_secret_key(const Label& label, file::Reader& reader) const override {
    if (label.kind != Kind::user_key) label.expect(math::kScheme, Kind::master_key);
    const std::shared_ptr<Public> key = read_public(label, reader);
    if (label.kind == Kind::master_key) return std::make_shared<Master>(key);
    return std::make_shared<User>(key, stored_identity(read_up_to(reader, "identity", kMaxIdentityBytes)));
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

// Sampling an element's noise and packing it each cost about as much as its transform.
Work slots_work(std::size_t slots) {
  return {.each = static_cast<double>(4 * slots * math::elements(standard_gadget())) *
                  transforms_of(standard_gadget().ring())};
}

std::shared_ptr<math::Issuer> Master::on(const std::shared_ptr<Backend>& backend) const {
  return about(origin, [&] {
    return expanded_.on(backend, [&] {
      const ByteView seeds = secret;
      return math::Issuer(key()->expand(*backend), Seed::from(seeds.first(Seed::kSize)),
                          Seed::from(seeds.last(Seed::kSize)));
    });
  });
}

User::User(std::shared_ptr<const Public> key, std::string identity)
    : SecretOf(std::move(key), Kind::user_key,
               Packing(standard_gadget().ring()).bytes(math::elements(standard_gadget()))),
      identity_(std::move(identity)) {}

void User::write(file::Writer& writer) const {
  SecretOf::write(writer);
  writer.add("identity", bytes_of(identity_));
}

void User::decrypt(Engine& engine, const Label& /*ciphertext*/, file::Reader& reader, Sink& out,
                   const DecryptOptions& /*options*/) const {
  const Recipients recipients = Recipients::read(reader);
  const std::vector<std::string>& identities = recipients.identities;
  const auto index = static_cast<std::size_t>(std::ranges::find(identities, identity_) - identities.begin());
  if (index == identities.size()) {
    const std::string others = index == 1 ? "" : " and " + std::to_string(index - 1) + " more";
    throw Error(Cause::denied, "it is for " + policy::shown(identities.front()) + others + ", not for " +
                                   policy::shown(identity_));
  }

  const auto backend = engine.backend(slots_work(2));
  const auto public_key = key()->on(backend);
  const auto y = expanded_.on(backend, [&] { return public_key->row().algebra().unpack<Form::ntt>(secret); });
  const auto open = [&](ByteView slot) { return math::decrypt(*public_key, *y, index, identity_, slot); };
  decrypt_slots(recipients.readers(), index, open, reader, out);
}

const Scheme& scheme() {
  static const Files files;
  return files;
}

}  // namespace latcrypt::api::ibe
