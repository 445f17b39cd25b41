#include "core/trapdoor_keys.hpp"

#include <algorithm>

#include "core/lattice.hpp"
#include "core/policy.hpp"
#include "latcrypt/reason.hpp"
#include "lattice/authority.hpp"

namespace latcrypt::api {

using file::Value;

Value gadget_params(const Gadget& gadget) {
  return ring_params(gadget.ring()).set("base_bits", gadget.base_bits());
}

Value only_params(const Value& stored, Value standard) {
  if (stored.canonical() != standard.canonical()) stored.refuse();
  return standard;
}

// The reader checks that the section is there, and comes next.
Bytes read_up_to(file::Reader& reader, std::string_view name, std::size_t max_size) {
  const std::vector<Value>& sections = reader.header()["sections"].items();
  const auto entry =
      std::ranges::find(sections, name, [](const Value& section) { return section["name"].text(); });
  return reader.read(name, entry == sections.end() ? 0 : (*entry)["size"].number(0, max_size));
}

TrapdoorKey::TrapdoorKey(std::string_view scheme, const Value& params, Bytes lattice_key,
                         std::optional<Schema> schema)
    : lattice_key_(std::move(lattice_key)), schema_(std::move(schema)) {
  const Digest authority =
      authority_id(scheme, params, lattice_key_, schema_ ? schema_->state().schema.layout() : Bytes());
  const Digest fingerprint =
      Transcript("latcrypt fingerprint").add(authority).add(schema_ ? schema_->json() : "").digest();
  label = {Kind::public_key, std::string(scheme), params, fingerprint, authority};
}

Bytes TrapdoorKey::read_lattice_key(file::Reader& reader, const Gadget& gadget) {
  return reader.read("public", lattice::lattice_key_bytes(gadget));
}

void TrapdoorKey::expect_ids(const Label& stored) const {
  only_params(stored.params, label.params);
  if (schema_ && schema_->state().schema.has_texts())
    throw Error(Cause::damaged, "damaged: its scheme has no text or tags");
  if (stored.authority == label.authority && stored.fingerprint == label.fingerprint) return;
  throw DetailedError(Cause::damaged, "damaged: the key does not match its fingerprint",
                      schema_ ? Reason::edited_schema : Reason::other);
}

void TrapdoorKey::write(file::Writer& writer) const {
  if (schema_) write_schema(writer, *schema_);
  writer.add("public", lattice_key_);
}

void TrapdoorKey::describe(Value& report) const {
  if (schema_) report.set("attribute_bits", schema_->bits()).set("schema", describe_schema(*schema_));
}

}  // namespace latcrypt::api
