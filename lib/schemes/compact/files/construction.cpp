#include "compact_files/construction.hpp"

#include <algorithm>

#include "compact_files/ciphertext.hpp"
#include "compact_files/evaluators.hpp"
#include "compact_files/params.hpp"
#include "compact_files/secret_keys.hpp"
#include "core/policy.hpp"

namespace latcrypt::compact {
namespace files {
namespace {

// Only a reader can see the texts, so each stands as the start of its hash.
keypolicy::Record public_record(const WireList& list) {
  keypolicy::Record record{values_of(list), {}};
  for (const Wire& wire : list.attributes().subspan(record.wires.size()))
    record.texts.push_back({wire.slot().index, "#" + to_hex(ByteView(wire.hash()).first(4))});
  return record;
}

class Construction final : public keypolicy::Construction, public api::AuthorityFiles<Public, Master, User> {
 public:
  [[nodiscard]] std::string_view name() const override { return kScheme; }
  [[nodiscard]] std::string_view summary() const override {
    return "The same with small files, free text, and keys that can be revoked";
  }
  [[nodiscard]] const api::Scheme& files() const override { return *this; }

  KeyPair setup(api::Engine& engine, const Schema& schema) const override {
    const Params params = params_for_schema(schema.state().schema.wires());
    const lattice::Authority made = compact::setup(*engine.backend({}), params, Seed::random());
    return key_pair(params, schema, made.lattice_key, made.trapdoor_seed.bytes);
  }

  [[nodiscard]] std::unique_ptr<keypolicy::RegisteredEvaluator> accept(
      const keypolicy::Registration& registration) const override {
    return files::accept(registration);
  }

  keypolicy::EnvelopeHeader read_envelope_header(const api::Label& ciphertext,
                                                 file::Reader& reader) const override {
    read_params(ciphertext.params);
    const WireList list = read_list(reader);
    return {ciphertext, name_in(reader.header()), {list.encoded().begin(), list.encoded().end()}};
  }

  [[nodiscard]] file::Value describe_params(const file::Value& stored) const override {
    const Params params = read_params(stored);
    return params_value(params).set("security_bits", params.security_bits());
  }

  std::shared_ptr<api::PlanState> read_plan(const api::Label& label, file::Reader& reader) const override {
    return files::read_plan(label, reader);
  }

  void describe(const api::Label& label, file::Reader& reader, const api::PublicKeyState* key,
                file::Value& report) const override {
    label.expect(api::Role::ciphertext);
    const Params params = read_params(label.params);
    const Sections sections =
        read_up_to_wires(read_list(reader), reader, params, label.kind == api::Kind::evaluated_ciphertext);
    Bytes wires(expect_wires(sections, reader, params));
    reader.read_unhashed("wires", wires);

    const keypolicy::Record record = public_record(sections.list);
    std::string digits;
    for (const std::uint8_t value : record.wires) digits += to_hex({&value, 1}).back();
    report.set("wires", digits)
        .set("text_wires", record.texts.size())
        .set("holder_wires", sections.list.holders().size());
    report.set("sent_wires", wires.size() / params.wire_bytes());
    if (key != nullptr) report.set("attributes", api::describe_record(key->schema(), record));
  }
};

}  // namespace
}  // namespace files

const keypolicy::Construction& construction() {
  static const files::Construction instance;
  return instance;
}

}  // namespace latcrypt::compact
