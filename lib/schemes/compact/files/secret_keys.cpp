#include "compact_files/secret_keys.hpp"

#include <string>

#include "compact_files/ciphertext.hpp"
#include "compact_files/evaluators.hpp"
#include "compact_files/params.hpp"
#include "compact_math/keygen.hpp"
#include "core/policy.hpp"
#include "core/reading.hpp"

namespace latcrypt::compact::files {
namespace {

keypolicy::Decapsulation result_of(const std::shared_ptr<const Public>& key, const file::Value& header,
                                   Sections&& sections, const Decapsulated& opened) {
  const auto record = [key, seed = opened.seed, list = std::move(sections.list),
                       sealed = std::move(sections.texts)] {
    Bytes texts = sealed;
    apply_text_cipher(texts, seed, key->authority(), list);
    return key->texts().decode(list, texts);
  };
  return {keys_of(opened.seed, header), opened.valid, name_in(header), record};
}

bool is_evaluated(const api::Label& ciphertext) { return ciphertext.kind == api::Kind::evaluated_ciphertext; }

}  // namespace

KeyPair key_pair(const Params& params, const Schema& schema, Bytes lattice_key, ByteView trapdoor_seed) {
  const auto key = std::make_shared<const Public>(params, schema, std::move(lattice_key));
  return api::key_pair(std::make_shared<Master>(key), trapdoor_seed);
}

std::shared_ptr<Master::Expanded> Master::on(const std::shared_ptr<Backend>& backend) const {
  return api::about(origin, [&] {
    return expanded_.on(backend, [&] {
      const std::shared_ptr<AuthorityElements> public_key = key()->on(backend);
      return Expanded{public_key, {*public_key, Seed::from(secret)}};
    });
  });
}

KeyPair Master::extend(const Schema& schema) const {
  const Schema extended = api::appended(key()->schema(), schema);
  const std::size_t wires = extended.state().schema.wires();
  const std::size_t most = key()->params().path() - 1 - Params::kSpareTests;
  if (wires > most) {
    throw Error(Cause::request, "the schema would take " + std::to_string(wires) +
                                    " wires of four bits, but this authority's parameters allow " +
                                    std::to_string(most) + "; rotate the authority to the new schema");
  }
  return key_pair(key()->params(), extended, key()->lattice_key(), secret);
}

SecretKey Master::keygen(api::Engine& engine, const Policy& policy, std::optional<Serial> serial) const {
  if (!serial)
    throw Error(Cause::request,
                "kpabe-compact issues a key only through the authority's ledger, which numbers it");
  keypolicy::PolicyText text(policy);
  Program program = key()->program_of(policy.state().policy);
  const GraphSize size = program.measure(key()->params(), *serial);
  Graph graph = build_graph(*serial, program.branches, program.masks);
  const auto user = std::make_shared<User>(key(), std::move(text), std::move(program), std::move(graph));
  user->secret = compact::keygen(on(engine.backend({.each = edges_work(size.edges)}))->key, user->graph(),
                                 Seed::random());
  return SecretKey(user);
}

keypolicy::Decapsulation Master::decapsulate(api::Engine& engine, const api::Label& ciphertext,
                                             file::Reader& reader,
                                             const api::DecryptFields& /*settings*/) const {
  Sections sections = read_up_to_wires(read_list(reader), reader, key()->params(), is_evaluated(ciphertext));
  const auto backend = engine.backend({.each = wires_work(sections.list.size())});
  read_wires(sections, reader, *backend, key()->params());
  const Decapsulated opened = compact::decrypt(on(backend)->key, sections.lattice());
  return result_of(key(), reader.header(), std::move(sections), opened);
}

User::User(const std::shared_ptr<const Public>& key, keypolicy::PolicyText text, Program program, Graph graph)
    : UserOf(key, graph.edges().size() * key->params().edge_bytes()),
      text_(std::move(text)),
      program_(std::move(program)),
      graph_(std::move(graph)) {}

std::shared_ptr<User> User::read(const std::shared_ptr<const Public>& key, file::Reader& reader) {
  const auto serial = static_cast<Serial>(reader.header()["serial"].number(0, kSerials - 1));
  keypolicy::PolicyText text(reader);
  Program program = Program::read(reader, key->params());
  try {
    Graph graph = build_graph(serial, program.branches, program.masks);
    return std::make_shared<User>(key, std::move(text), std::move(program), std::move(graph));
  } catch (const Error& error) {
    throw Error(Cause::damaged, std::string("damaged: ") + error.what());
  }
}

void User::write(file::Writer& writer) const {
  writer.header().set("serial", graph_.serial());
  SecretOf::write(writer);
  text_.write(writer);
  program_.write(writer);
}

void User::describe(file::Value& report) const {
  report.set("serial", graph_.serial());
  text_.describe(
      key()->schema(),
      [&](const policy::Policy& meant) { return key()->program_of(meant).branches == program_.branches; },
      report);
  program_.describe(report);
  SecretOf::describe(report.set("edges", graph_.edges().size()));
}

void User::expect_path(const WireList& list, const Sent& sent) const {
  if (graph_.find_path(list, sent)) return;
  if (list.revokes(graph_.serial()))
    throw Error(Cause::denied, "the key was revoked before this was encrypted");
  if (graph_.find_path(list, list.all()))
    throw Error(Cause::denied,
                "it was evaluated under another policy than the key's; use the whole ciphertext");
  const bool is_older = values_of(list).size() < program_.masks.size();
  throw Error(
      Cause::denied,
      std::string("its attributes do not satisfy the key's policy") +
          (is_older ? ", or the policy reads one that was added later, which resealing gives it" : ""));
}

void User::expect_addressed(const api::Label& ciphertext, file::Reader& reader) const {
  const Sections sections =
      read_up_to_wires(read_list(reader), reader, key()->params(), is_evaluated(ciphertext));
  expect_path(sections.list, sections.sent);
}

keypolicy::Decapsulation User::decapsulate(api::Engine& engine, const api::Label& ciphertext,
                                           file::Reader& reader,
                                           const api::DecryptFields& /*settings*/) const {
  Sections sections = read_up_to_wires(read_list(reader), reader, key()->params(), is_evaluated(ciphertext));
  expect_wires(sections, reader, key()->params());
  expect_path(sections.list, sections.sent);
  const auto backend = engine.backend({.each = 2 * wires_work(sections.list.size())});
  read_wires(sections, reader, *backend, key()->params());
  const auto expanded = expanded_.on(backend, [&] {
    const std::shared_ptr<AuthorityElements> public_key = key()->on(backend);
    return Expanded{public_key, {*public_key, graph_, ByteView(secret), kCacheBytes}};
  });
  const Decapsulated opened = expanded->decryptor.decrypt(sections.lattice());
  return result_of(key(), reader.header(), std::move(sections), opened);
}

bool User::admits(const keypolicy::EnvelopeHeader& envelope) const {
  const WireList list = WireList::decode(envelope.wires);
  return graph_.find_path(list, list.all()).has_value();
}

keypolicy::Registration User::registration() const {
  return {label.scheme, label.params.canonical(),
          Seed::from(ByteView(key()->lattice_key()).first(Seed::kSize)),
          encode_registration(graph_.serial(), program_)};
}

}  // namespace latcrypt::compact::files
