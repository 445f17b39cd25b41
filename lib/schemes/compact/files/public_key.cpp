#include "compact_files/public_key.hpp"

#include <algorithm>
#include <string>

#include "compact_files/ciphertext.hpp"
#include "compact_files/evaluators.hpp"
#include "compact_files/params.hpp"
#include "core/policy.hpp"
#include "core/trapdoor_keys.hpp"
#include "file/fields.hpp"
#include "latcrypt/reason.hpp"

namespace latcrypt::compact::files {

Public::Public(const Params& params, Schema schema, Bytes lattice_key, std::uint32_t revision,
               std::span<const Serial> revoked)
    : params_(params),
      schema_(std::move(schema)),
      lattice_key_(std::move(lattice_key)),
      holders_(holder_wires(revoked)),
      revocations_{revision, {revoked.begin(), revoked.end()}, holders_.size()} {
  std::vector<Serial>& serials = revocations_.serials;
  std::ranges::sort(serials);
  serials.erase(std::unique(serials.begin(), serials.end()), serials.end());
  const Digest authority = authority_of(params_, lattice_key_);
  const Digest fingerprint = Transcript("latcrypt fingerprint")
                                 .add(authority)
                                 .add(schema_.json())
                                 .add(encode_revocations())
                                 .digest();
  label = {api::Kind::public_key, std::string(kScheme), params_value(params_), fingerprint, authority};
}

Bytes Public::encode_revocations() const {
  Bytes bytes;
  file::FieldWriter out(bytes);
  out.number(revocations_.revision);
  for (const Serial serial : revocations_.serials) out.number(serial);
  return bytes;
}

std::shared_ptr<Public> Public::read(const api::Label& label, file::Reader& reader) {
  const Params params = read_params(label.params);
  Schema schema = api::read_schema(reader);
  if (schema.state().schema.wires() + 1 + Params::kSpareTests > params.path()) label.params.refuse();
  Bytes lattice_key = reader.read("public", params.public_key_bytes());

  const Bytes stored = api::read_up_to(reader, "revoked", (1 + kSerials) * sizeof(Serial));
  file::FieldReader in(stored);
  const auto revision = in.number<std::uint32_t>();
  std::vector<Serial> revoked;
  while (!in.at_end()) {
    if (revoked.emplace_back(in.number<Serial>()) >= kSerials) file::malformed();
  }

  auto key = std::make_shared<Public>(params, std::move(schema), std::move(lattice_key), revision, revoked);
  if (key->encode_revocations() != stored || key->holders_.size() > kMaxHolderWires) file::malformed();
  if (label.authority != key->label.authority || label.fingerprint != key->label.fingerprint)
    throw DetailedError(Cause::damaged, "damaged: the key does not match its fingerprint",
                        Reason::edited_schema);
  return key;
}

void Public::write(file::Writer& writer) const {
  api::write_schema(writer, schema_);
  writer.add("public", lattice_key_);
  writer.add_copy("revoked", encode_revocations());
}

void Public::describe(file::Value& report) const {
  // A secret key's copy of the public key knows nothing of revocations.
  if (report["kind"].text() == name_of(api::Kind::public_key)) {
    const std::vector<Serial>& serials = revocations_.serials;
    report.set("revision", revocations_.revision)
        .set("revoked", file::Value::list({serials.begin(), serials.end()}));
    report.set("holder_wires", holders_.size());
  }
  report.set("attribute_bits", schema_.bits()).set("schema", api::describe_schema(schema_));
}

void Public::explain(const Policy& policy, file::Value& report) const {
  const Program program = program_of(policy.state().policy);
  const GraphSize size = program.measure(params_, 0);
  report.set("branches", program.branches.size())
      .set("edges", size.edges)
      .set("key_bytes", size.edges * params_.edge_bytes())
      .set("plan_bytes", program.encode().size())
      .set("ciphertext_bytes", ciphertext_bytes({policy::WireValues(program.masks.size()), {}}))
      .set("evaluated_bytes",
           params_.head_bytes() + (size.longest_path - 1 + holders_.size()) * params_.wire_bytes());
}

std::vector<keypolicy::Encapsulation> Public::encapsulate(api::Engine& engine,
                                                          std::span<const keypolicy::Record> records) const {
  const TextCoder coder = texts();
  std::vector<std::shared_ptr<Sections>> files;
  double work = 0;
  for (const keypolicy::Record& record : records) {
    files.push_back(std::make_shared<Sections>(
        Sections{coder.list_of(record, holders_), Bytes(params_.head_bytes()), coder.encode(record)}));
    work += wires_work(files.back()->list.size());
  }

  const auto backend = engine.backend({.each = work});
  std::vector<Encryption> batch;
  for (const auto& sections : files) {
    sections->wires = backend->allocate_host(sections->list.size() * params_.wire_bytes());
    batch.push_back({Seed::random(), &sections->list, sections->head, sections->wires.bytes()});
  }
  encrypt(*on(backend), batch);

  std::vector<keypolicy::Encapsulation> made;
  for (std::size_t i = 0; i < files.size(); ++i) {
    apply_text_cipher(files[i]->texts, batch[i].seed, authority(), files[i]->list);
    keypolicy::Draft draft = draft_of(label.header(), files[i], /*evaluated=*/false);
    const file::Value& header = draft.writer.header();
    made.push_back({keys_of(batch[i].seed, header), name_in(header), std::move(draft)});
  }
  return made;
}

std::size_t Public::ciphertext_bytes(const keypolicy::Record& record) const {
  return params_.head_bytes() +
         (record.wires.size() + record.texts.size() + holders_.size()) * params_.wire_bytes();
}

Plan Public::plan(api::Engine& /*engine*/, const Policy& policy) const {
  return make_plan(label, params_, checked_program(policy));
}

std::unique_ptr<keypolicy::Evaluator> Public::evaluator(const Policy& policy) const {
  return make_evaluator(params_, checked_program(policy), std::nullopt);
}

// If the file revokes only keys of this list, those keys give its holders' wires.
bool Public::lacks_revocations_of(file::Reader& reader) const {
  const WireList list = read_list(reader);
  std::vector<Serial> shared = revocations_.serials;
  std::erase_if(shared, [&](Serial serial) { return !list.revokes(serial); });
  return !std::ranges::equal(holder_wires(shared).wires(), list.holders());
}

PublicKey Public::with_revocations(std::uint32_t revision, std::span<const Serial> serials) const {
  const auto key = std::make_shared<Public>(params_, schema_, lattice_key_, revision, serials);
  if (key->holders_.size() > kMaxHolderWires) {
    throw Error(Cause::request, "with these keys revoked, every file would need " +
                                    std::to_string(key->holders_.size()) +
                                    " wires for the others, but the limit is " +
                                    std::to_string(kMaxHolderWires) + "; rotate the authority");
  }
  return PublicKey(key);
}

TextCoder Public::texts() const { return {authority(), schema_.state().schema}; }

Program Public::program_of(const policy::Policy& policy) const {
  return Program::of(policy, schema_.state().schema, texts());
}

Program Public::checked_program(const Policy& policy) const {
  Program program = program_of(policy.state().policy);
  static_cast<void>(program.measure(params_, 0));
  return program;
}

std::shared_ptr<AuthorityElements> Public::on(const std::shared_ptr<Backend>& backend) const {
  return expanded_.on(backend,
                      [&] { return AuthorityElements(*backend, params_, lattice_key_, kCacheBytes); });
}

}  // namespace latcrypt::compact::files
