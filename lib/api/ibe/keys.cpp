#include "api/ibe/keys.hpp"

#include <algorithm>
#include <tuple>

#include "api/ibe/identity.hpp"
#include "base/text.hpp"
#include "core/lattice.hpp"
#include "core/reading.hpp"

namespace latcrypt::api::ibe {

// Sampling an element's noise and packing it each cost about as much as its transform.
Work slots_work(std::size_t slots) {
  const auto elements = static_cast<double>(slots * math::elements(standard_gadget()));
  const Ring& ring = standard_gadget().ring();
  return {.each = 4 * elements * transforms_of(ring),
          .hashed_bytes = elements * static_cast<double>(ring.element_bytes())};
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

std::shared_ptr<User> User::read(const std::shared_ptr<const Public>& key, file::Reader& reader) {
  return std::make_shared<User>(key, stored_identity(read_up_to(reader, "identity", kMaxIdentityBytes)));
}

void User::write(file::Writer& writer) const {
  SecretOf::write(writer);
  writer.add("identity", bytes_of(identity_));
}

std::size_t User::slot_among(const std::vector<std::string>& identities) const {
  const auto index = static_cast<std::size_t>(std::ranges::find(identities, identity_) - identities.begin());
  if (index == identities.size()) {
    const std::string others = index == 1 ? "" : " and " + std::to_string(index - 1) + " more";
    throw Error(Cause::denied,
                "it is for " + shown(identities.front()) + others + ", not for " + shown(identity_));
  }
  return index;
}

void User::expect_addressed(const Label& /*ciphertext*/, file::Reader& reader) const {
  std::ignore = slot_among(Recipients::read(reader).identities);
}

void User::decrypt(Engine& engine, const Label& /*ciphertext*/, file::Reader& reader, Sink& out,
                   const DecryptFields& options) const {
  open_payload(engine, open_header(engine, reader), reader, out, options);
}

CiphertextKeys User::open_header(Engine& engine, file::Reader& reader) const {
  const Recipients recipients = Recipients::read(reader);
  const std::size_t index = slot_among(recipients.identities);

  const auto backend = engine.backend(slots_work(2));
  const auto public_key = key()->on(backend);
  const auto y = expanded_.on(backend, [&] { return public_key->row().algebra().unpack<Form::ntt>(secret); });
  const auto open = [&](ByteView slot) { return math::decrypt(*public_key, *y, index, identity_, slot); };
  return open_slots(backend->threads(), recipients.readers(), index, open, reader);
}

}  // namespace latcrypt::api::ibe
