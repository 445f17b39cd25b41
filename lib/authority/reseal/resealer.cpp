// This file defines the classes of latcrypt/reseal.hpp.

#include <utility>

#include "api/scheme_table.hpp"
#include "archive/container/index.hpp"
#include "archive/resealing.hpp"
#include "authority/reseal/family.hpp"
#include "core/keyring.hpp"
#include "core/reading.hpp"
#include "core/settings.hpp"
#include "file/header.hpp"
#include "file/payload.hpp"
#include "latcrypt/reseal.hpp"

namespace latcrypt::reseal {
namespace {

struct NullSink final : Sink {
  void write(ByteView /*bytes*/) override {}
};

/// Writes all that is read from it to a sink, and gives it a name.
class TeeSource final : public Source {
 public:
  TeeSource(Source& source, Sink& copy, std::string name)
      : source_(source), copy_(copy), name_(std::move(name)) {}

  std::size_t read(ByteSpan buffer) override {
    const std::size_t count = source_.read(buffer);
    copy_.write(buffer.first(count));
    return count;
  }
  [[nodiscard]] std::string name() const override { return name_; }

 private:
  Source& source_;
  Sink& copy_;
  std::string name_;
};

}  // namespace
}  // namespace latcrypt::reseal

namespace latcrypt {

using api::ResealFields;

// A nested class would otherwise be exported with its owner.
struct [[gnu::visibility("hidden")]] Resealer::State {
  explicit State(reseal::Task given) : task(std::move(given)), family(reseal::family_of(task)) {}

  bool archive_keeps_readers(const api::Label& label, file::Reader& reader) const;
  bool is_current(api::ReplaySource & in) const;
  const SecretKey* key_for(api::ReplaySource & in, bool needed) const;
  void check(const SecretKey* key, Source& in, Sink& copy) const;
  void rewrite(const SecretKey& key, Source& in, Sink& out) const;
  std::vector<SecretKey> keys_for_archive(const api::Label& label) const;
  bool reseal_archive(api::ReplaySource & in, Sink & out);

  reseal::Task task;
  std::unique_ptr<reseal::Family> family;
};

// Only the end of the file could show that every envelope has the assigned values, so none is taken to.
bool Resealer::State::archive_keeps_readers(const api::Label& label, file::Reader& reader) const {
  if (label.authority != task.target().authority) return false;
  const Bytes envelope = archive::first_envelope(label, reader);
  MemorySource in(envelope);
  const bool made_with_target = api::read_file(in, [&](const api::Label& inner, file::Reader& inner_reader) {
    if (inner.kind != api::Kind::ciphertext || inner.scheme != label.scheme) archive::tampered();
    return family->read_readers(inner, inner_reader);
  });
  return made_with_target && label.fingerprint == task.target().fingerprint &&
         family->carrier()->assigns_nothing();
}

bool Resealer::State::is_current(api::ReplaySource& in) const {
  return api::read_file(in, [&](const api::Label& label, file::Reader& reader) {
    const bool is_archive = role_of(label.kind) == api::Role::archive;
    if (!is_archive) label.expect(api::Role::ciphertext);
    if (!family->has_scheme(label.scheme)) throw label.unwanted("a file for " + task.target().scheme);
    const bool changes_signature = task.settings.signer ||
                                   (task.settings.drop_signature && file::is_signed(reader.header())) ||
                                   !task.settings.from.empty();
    const bool keeps_readers =
        is_archive ? archive_keeps_readers(label, reader) : family->read_readers(label, reader);
    return keeps_readers && !changes_signature && (reader.input().is_armor() || !task.settings.armor);
  });
}

// Returns null if no key opens the file and none is needed.
const SecretKey* Resealer::State::key_for(api::ReplaySource& in, bool needed) const {
  try {
    return &task.keys[api::choose_key(task.keys, in, api::MasterKeys::taken)];
  } catch (const Error& error) {
    if (needed || error.cause() == Cause::damaged || error.cause() == Cause::system) throw;
    return nullptr;
  }
}

// Without a key, only the sections' hashes and the payload's length can be checked.
void Resealer::State::check(const SecretKey* key, Source& in, Sink& copy) const {
  reseal::TeeSource copied(in, copy, in.name());
  api::read_file(copied, [&](const api::Label& label, file::Reader& reader) {
    reseal::NullSink nowhere;
    if (key != nullptr) {
      file::open_payload(family->open(*key, label, reader).key.payload(), reader.input().bytes(), nowhere);
      return;
    }
    file::Value facts;
    api::scheme_of(label).describe(label, reader, nullptr, facts);
    reader.finish();
    file::copy_payload(reader.input().bytes(), nowhere);
  });
}

void Resealer::State::rewrite(const SecretKey& key, Source& in, Sink& out) const {
  api::read_file(in, [&](const api::Label& label, file::Reader& reader) {
    const api::CiphertextKeys keys = family->open(key, label, reader);
    const ResealFields& given = task.settings;
    const bool kept_whole = !given.signer && !given.drop_signature;
    api::SealedPayload payload(task.engine(), keys, reader, kept_whole, given.from);
    EncryptSettings settings;
    if (given.signer) settings.sign(*given.signer);
    family->encrypt(label, payload, out, settings.armor(given.armor || reader.input().is_armor()));
  });
}

std::vector<SecretKey> Resealer::State::keys_for_archive(const api::Label& label) const {
  std::vector<SecretKey> keys;
  for (const std::size_t index : api::opening_keys(task.keys, api::MasterKeys::taken)) {
    const api::Label& own = task.keys[index].state().label;
    if (own.scheme == label.scheme && own.authority == label.authority) keys.push_back(task.keys[index]);
  }
  return keys;
}

bool Resealer::State::reseal_archive(api::ReplaySource& in, Sink& out) {
  const ResealFields& given = task.settings;
  const bool current = is_current(in) && !given.checked_only;
  in.replay();
  if (current) {
    reseal::NullSink nowhere;
    reseal::TeeSource copied(in, given.copy_current ? out : nowhere, in.name());
    api::read_file(copied, [&](const api::Label& label, file::Reader& reader) {
      archive::check(task.engine(), keys_for_archive(label), label, reader);
    });
    return false;
  }
  api::read_file(in, [&](const api::Label& label, file::Reader& reader) {
    const std::vector<SecretKey> keys = keys_for_archive(label);
    const auto carry = [&](const policy::Record& record) {
      return family->carrier()->carry(task.origin_of(label).schema(), record);
    };
    // Without a key of the file's authority, the reader says which one it wants.
    archive::seal_again(task.engine(),
                        {.keys = std::span(keys.empty() ? std::as_const(task.keys) : keys),
                         .open = {.from = given.from},
                         .to = task.to,
                         .seal = {.armor = given.armor || reader.input().is_armor(), .signer = given.signer},
                         .drop_signature = given.drop_signature,
                         .carry = carry},
                        label, reader, out);
  });
  return true;
}

Resealer::Resealer(Context& context, std::span<const SecretKey> keys, const PublicKey& to,
                   const ResealSettings& settings)
    : state_(
          std::make_unique<State>(reseal::Task{context, {keys.begin(), keys.end()}, to, settings.state()})) {
  api::opening_keys(keys, api::MasterKeys::taken);
  const ResealFields& given = state_->task.settings;
  if (given.signer && given.drop_signature)
    throw Error(Cause::request, "a file cannot be both signed and left without a signature");
  if (!given.from.empty() && !given.signer && !given.drop_signature)
    throw Error(Cause::request, "resealing checks a signature only where it replaces or drops it");
}

Resealer::Resealer(Resealer&&) noexcept = default;
Resealer& Resealer::operator=(Resealer&&) noexcept = default;
Resealer::~Resealer() = default;

bool Resealer::reseal(Source& in, Sink& out) {
  const ResealFields& settings = state_->task.settings;
  api::WatchedSource watched(state_->task.engine(), "resealing", in);
  api::ReplaySource whole(watched);
  if (api::is_archive(whole)) return state_->reseal_archive(whole, out);
  const bool current = state_->is_current(whole);
  // A copy that nobody has checked must not pass for the result of checked_only.
  const SecretKey* key = state_->key_for(whole, !current || (settings.checked_only && settings.copy_current));
  whole.replay();
  if (key != nullptr && (!current || settings.checked_only)) {
    state_->rewrite(*key, whole, out);
    return true;
  }
  reseal::NullSink nowhere;
  if (key != nullptr || settings.copy_current)
    state_->check(key, whole, settings.copy_current ? out : nowhere);
  return false;
}

ResealSettings::ResealSettings() : Handle(std::make_shared<ResealFields>()) {}

ResealSettings& ResealSettings::attributes(const std::vector<std::string>& assignments) {
  return api::set_field(*this, &ResealFields::attributes, assignments);
}

ResealSettings& ResealSettings::drop(const std::vector<std::string>& names) {
  return api::set_field(*this, &ResealFields::dropped, names);
}

ResealSettings& ResealSettings::policy(const Policy& policy) {
  return api::set_field(*this, &ResealFields::policy, policy);
}

ResealSettings& ResealSettings::identities(const std::vector<std::string>& identities) {
  return api::set_field(*this, &ResealFields::identities, identities);
}

ResealSettings& ResealSettings::checked_only(bool on) {
  return api::set_field(*this, &ResealFields::checked_only, on);
}

ResealSettings& ResealSettings::armor(bool on) { return api::set_field(*this, &ResealFields::armor, on); }

ResealSettings& ResealSettings::sign(const SecretKey& signer) {
  return api::set_field(*this, &ResealFields::signer, api::signing_key(signer));
}

ResealSettings& ResealSettings::drop_signature(bool on) {
  return api::set_field(*this, &ResealFields::drop_signature, on);
}

ResealSettings& ResealSettings::from(std::vector<PublicKey> signers) {
  return api::set_field(*this, &ResealFields::from, api::TrustedSigners(std::move(signers)));
}

ResealSettings& ResealSettings::copy_current(bool on) {
  return api::set_field(*this, &ResealFields::copy_current, on);
}

}  // namespace latcrypt
