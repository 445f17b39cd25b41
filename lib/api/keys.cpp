#include "latcrypt/keys.hpp"

#include "api/scheme_table.hpp"
#include "core/reading.hpp"
#include "file/secret_section.hpp"

namespace latcrypt {
namespace {

using api::Label;
using api::Role;

// read(scheme, label, reader) returns the state of a file that it has read to the end of its sections.
template <class Read>
auto load_state(Source& in, Role role, const Read& read) {
  return api::read_file(in, [&](const Label& label, file::Reader& reader) {
    label.expect(role);
    auto state = read(api::scheme_of(label), label, reader);
    reader.finish();
    reader.input().expect_end();
    state->origin = in.name();
    return state;
  });
}

file::Writer writer_of(const api::FileState& state) {
  file::Writer writer(state.label.header());
  state.write(writer);
  return writer;
}

}  // namespace

PublicKey PublicKey::load(Source& in) {
  return PublicKey(load_state(in, Role::public_key, std::mem_fn(&api::Scheme::read_public_key)));
}

void PublicKey::save(Sink& out, const SaveOptions& options) const {
  writer_of(state()).save(out, options.armor);
}

std::string PublicKey::scheme() const { return state().label.scheme; }
std::string PublicKey::fingerprint() const { return to_hex(state().label.fingerprint); }
Schema PublicKey::schema() const { return state().schema(); }

SecretKey SecretKey::load(Source& in, const LoadOptions& options) {
  const auto read = [&](const api::Scheme& scheme, const Label& label, file::Reader& reader) {
    auto key = scheme.read_secret_key(label, reader);
    key->issue = api::Issue::read(reader.header());
    SecretBytes stored = file::read_stored_secret(reader, key->secret_size());
    // Nobody is asked for the passphrase of a damaged file.
    reader.input().expect_end();
    key->secret = file::unseal_secret(reader.header(), std::move(stored), options.passphrase);
    return key;
  };
  return SecretKey(load_state(in, Role::secret, read));
}

void SecretKey::save(Sink& out, const SecretSaveOptions& options) const {
  file::Writer writer = writer_of(state());
  if (state().issue) state().issue->write(writer.header());
  if (options.passphrase) {
    file::add_sealed_secret(writer, state().secret, *options.passphrase, options.work_factor);
  } else {
    file::add_secret(writer, state().secret);
  }
  writer.save(out, options.armor);
}

std::string SecretKey::scheme() const { return state().label.scheme; }
std::string SecretKey::kind() const { return std::string(name_of(state().label.kind)); }
PublicKey SecretKey::public_key() const { return state().public_key(); }

Plan Plan::load(Source& in) { return Plan(load_state(in, Role::plan, std::mem_fn(&api::Scheme::read_plan))); }

void Plan::save(Sink& out, const SaveOptions& options) const { writer_of(state()).save(out, options.armor); }

std::string Plan::scheme() const { return state().label.scheme; }

}  // namespace latcrypt
