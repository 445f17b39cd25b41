#include "api/ipfe/keys.hpp"

#include "core/lattice.hpp"
#include "core/reading.hpp"
#include "ipfe/keys.hpp"

namespace latcrypt::api::ipfe {
namespace {

Error edited() { return {Cause::damaged, "damaged: the key does not match its fingerprint"}; }

Bytes stored_form(const Authority& authority) {
  Bytes bytes(Seed::kSize + authority.key_hash.size());
  std::ranges::copy(authority.key_hash, std::ranges::copy(authority.public_seed.bytes, bytes.begin()).out);
  return bytes;
}

}  // namespace

Authority Authority::read(const Label& label, file::Reader& reader) {
  Authority authority{read_params(label.params), {}};
  const Bytes stored = reader.read("public", Seed::kSize + authority.key_hash.size());
  authority.public_seed = Seed::from(ByteView(stored).first(Seed::kSize));
  std::ranges::copy(ByteView(stored).subspan(Seed::kSize), authority.key_hash.begin());
  const Label expected = authority.label(label.kind);
  if (label.authority != expected.authority || label.fingerprint != expected.fingerprint) throw edited();
  return authority;
}

void Authority::write(file::Writer& writer) const { writer.add_copy("public", stored_form(*this)); }

Label Authority::label(Kind kind) const {
  const file::Value value = params_value(params);
  const Digest id = authority_id(kScheme, value, stored_form(*this), {});
  return {kind, std::string(kScheme), value, Transcript("latcrypt fingerprint").add(id).digest(), id};
}

Public::Public(Authority authority, Bytes packed_key)
    : authority_(std::move(authority)), packed_key_(std::move(packed_key)) {
  label = authority_.label(Kind::public_key);
}

std::shared_ptr<Public> Public::read(const Label& label, file::Reader& reader) {
  Authority authority = Authority::read(label, reader);
  const math::Params& lattice = authority.params.lattice;
  reader.expect("key", lattice.key_bytes(lattice.length()));
  Bytes packed_key(lattice.key_bytes(lattice.length()));
  if (reader.read_into("key", packed_key) != authority.key_hash) throw edited();
  return std::make_shared<Public>(std::move(authority), std::move(packed_key));
}

void Public::write(file::Writer& writer) const {
  authority_.write(writer);
  writer.add("key", packed_key_);
}

void Public::describe(file::Value& report) const {
  const math::Params& lattice = params().lattice;
  report.set("rows_per_block", lattice.ring().n())
      .set("block_bytes", lattice.ciphertext_bytes(lattice.ring().n()))
      .set("single_row_bytes", lattice.ciphertext_bytes(1));
}

Buffer Public::encrypt(const std::shared_ptr<Backend>& backend, std::span<const std::int64_t> columns) const {
  const math::Params& lattice = params().lattice;
  const auto encryptor = expanded_.on(backend, [&] {
    return about(origin,
                 [&] { return math::Encryptor(*backend, lattice, authority_.public_seed, packed_key_); });
  });
  const std::size_t rows = columns.size() / lattice.length();
  Buffer out = backend->allocate_host(lattice.ciphertext_bytes(rows));
  encryptor->encrypt(out.bytes(), columns, Seed::random());
  return out;
}

Master::Master(Authority authority) : authority_(std::move(authority)) {
  label = authority_.label(Kind::master_key);
}

Seed Master::seed() const {
  Seed seed = Seed::from(secret);
  if (!same_bytes(math::public_seed_of(seed).bytes, authority_.public_seed.bytes))
    throw named(origin, edited());
  return seed;
}

}  // namespace latcrypt::api::ipfe
