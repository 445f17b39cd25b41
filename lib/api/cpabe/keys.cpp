#include "api/cpabe/keys.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "api/cpabe/clauses.hpp"
#include "core/lattice.hpp"
#include "core/policy.hpp"
#include "core/reading.hpp"

namespace latcrypt::api::cpabe {

using file::Value;
using policy::Clause;

Value params_value(const math::Params& params) {
  return gadget_params(params.gadget).set("bits", params.bits);
}

math::Params read_params(const Value& stored) {
  math::Params params = math::Params::for_bits(stored["bits"].number(1, policy::kMaxClauseBits));
  only_params(stored, params_value(params));
  return params;
}

// With free bits a clause has twice a key's elements. Expanding one, sampling its noise and packing it each
// cost about as much as its transform.
Work clauses_work(const math::Params& params, std::size_t clauses) {
  const auto elements = static_cast<double>(clauses * params.key_elements());
  const Ring& ring = params.gadget.ring();
  return {.each = 8 * elements * transforms_of(ring),
          .hashed_bytes = elements * static_cast<double>(ring.element_bytes())};
}

Public::Public(const math::Params& params, const Schema& schema, Bytes lattice_key)
    : TrapdoorKey(math::kScheme, params_value(params), std::move(lattice_key), schema), params_(params) {}

std::shared_ptr<Public> Public::read(const Label& label, file::Reader& reader) {
  const math::Params params = read_params(label.params);
  const Schema schema = read_schema(reader);
  auto key = read_as<Public>(label, reader, params.gadget, params, schema);
  if (schema.bits() != params.bits) label.params.refuse();
  return key;
}

void Public::explain(const Policy& policy, Value& report) const {
  const auto clauses = policy::cover(schema().state().schema, compiled_over(schema(), policy).diagram);
  report.set("clause_limit", policy::kMaxClauses).set("within_limit", clauses.has_value());
  if (!clauses) return;
  const std::vector<std::size_t> sizes = readers_of(params_, *clauses).slot_bytes;
  report.set("clauses", clauses->size())
      .set("ciphertext_bytes", std::reduce(sizes.begin(), sizes.end()))
      .set("cover", describe_cover(schema(), *clauses));
}

std::shared_ptr<lattice::Trapdoor> Master::on(const std::shared_ptr<Backend>& backend) const {
  return about(origin, [&] {
    return expanded_.on(backend, [&] {
      return key()->on(backend)->row().open(Seed::from(secret), lattice::Widths::of(key()->params().gadget));
    });
  });
}

SecretKey Master::keygen(Engine& engine, policy::WireValues values) const {
  const auto user = std::make_shared<User>(key(), std::move(values));
  const auto backend = engine.backend(clauses_work(key()->params(), 1));
  const auto trapdoor = on(backend);
  user->secret.resize(user->secret_size());
  const policy::Bits bits = user->bits();
  const Seed coins = hedged_seed("cpabe key", secret, bits);
  pack(user->secret, math::keygen(*key()->on(backend), *trapdoor, bits, coins).omega);
  return SecretKey(user);
}

User::User(const std::shared_ptr<const Public>& key, policy::WireValues values)
    : SecretOf(key, Kind::user_key, Packing(key->params().gadget.ring()).bytes(key->params().key_elements())),
      values_(std::move(values)),
      attributes_(describe_record(key->schema(), values_)) {}

std::shared_ptr<User> User::read(const std::shared_ptr<const Public>& key, file::Reader& reader) {
  return std::make_shared<User>(key, reader.read("attributes", key->schema().state().schema.wires()));
}

policy::Bits User::bits() const { return policy::bits_of(key()->schema().state().schema, values_); }

void User::write(file::Writer& writer) const {
  SecretOf::write(writer);
  writer.add("attributes", values_);
}

std::size_t User::slot_among(const std::vector<Clause>& clauses) const {
  const policy::Bits own = bits();
  const auto clause =
      std::ranges::find_if(clauses, [&](const Clause& each) { return policy::admits(each, own); });
  if (clause == clauses.end()) throw Error(Cause::denied, "the key's attributes do not satisfy its policy");
  return static_cast<std::size_t>(clause - clauses.begin());
}

void User::expect_addressed(const Label& /*ciphertext*/, file::Reader& reader) const {
  std::ignore = slot_among(read_clauses(reader, key()->params()));
}

void User::decrypt(Engine& engine, const Label& /*ciphertext*/, file::Reader& reader, Sink& out,
                   const DecryptFields& options) const {
  open_payload(engine, open_header(engine, reader), reader, out, options);
}

CiphertextKeys User::open_header(Engine& engine, file::Reader& reader) const {
  const math::Params& params = key()->params();
  const std::vector<Clause> clauses = read_clauses(reader, params);
  const std::size_t index = slot_among(clauses);

  const auto backend = engine.backend(clauses_work(params, 1));
  const auto public_key = key()->on(backend);
  const auto user = expanded_.on(backend, [&] {
    return math::UserKey{bits(), public_key->row().algebra().unpack<Form::ntt>(secret)};
  });
  const auto open = [&](ByteView slot) {
    return math::decrypt(*public_key, *user, index, clauses[index], slot);
  };
  return open_slots(backend->threads(), readers_of(*key(), clauses), index, open, reader);
}

}  // namespace latcrypt::api::cpabe
