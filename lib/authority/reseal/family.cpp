#include "authority/reseal/family.hpp"

#include "api/cpabe/clauses.hpp"
#include "api/ibe/identity.hpp"
#include "api/ibe/keys.hpp"
#include "api/pre/ciphertext.hpp"
#include "api/pre/keys.hpp"
#include "api/scheme_table.hpp"
#include "authority/reseal/carry.hpp"
#include "keypolicy/parts.hpp"
#include "latcrypt/ibe.hpp"
#include "latcrypt/pre.hpp"
#include "latcrypt/reason.hpp"

namespace latcrypt::reseal {
namespace {

using api::Kind;
using api::Label;

bool is_master(const SecretKey& key) { return key.state().label.kind == Kind::master_key; }

class KeyPolicyFamily final : public Family {
 public:
  explicit KeyPolicyFamily(const Task& task)
      : task_(task),
        carrier_(task.engine(), task.to.schema(), task.settings.attributes, task.settings.dropped) {}

  [[nodiscard]] bool has_scheme(const std::string& scheme) const override {
    return keypolicy::construction_named(scheme) != nullptr;
  }

  bool read_readers(const Label& label, file::Reader& reader) override {
    if (label.authority != task_.target().authority) return false;
    label.expect_from(task_.target());
    if (label.fingerprint != task_.target().fingerprint) {
      if (!keypolicy::public_part(task_.to).lacks_revocations_of(reader)) return false;
      throw DetailedError(Cause::request, "it shuts out a key that this public key would let in again",
                          Reason::stale_public_key);
    }
    if (carrier_.assigns_nothing()) return true;
    file::Value facts;
    api::scheme_of(label).describe(label, reader, &task_.to.state(), facts);
    return carrier_.is_assigned_in(facts["attributes"]);
  }

  api::CiphertextKeys open(const SecretKey& key, const Label& label, file::Reader& reader) override {
    const keypolicy::Decapsulation opened =
        keypolicy::opening_part(key).decapsulate(task_.engine(), label, reader, {});
    api::CiphertextKeys keys = keypolicy::accept_header(opened, key.public_key().schema(), reader);
    record_ = std::get<api::ForAttributes>(keys.audience).record;
    return keys;
  }

  void encrypt(const Label& label, api::SealedPayload& payload, Sink& out,
               const EncryptSettings& settings) override {
    const keypolicy::Record record = carrier_.carry(task_.origin_of(label).schema(), record_);
    keypolicy::Encapsulation made =
        std::move(keypolicy::public_part(task_.to).encapsulate(task_.engine(), {&record, 1}).front());
    made.keys.audience = api::ForAttributes{task_.to.schema(), record};
    api::write_ciphertext(task_.engine(), made.keys, made.draft.writer, payload, out, settings);
  }

  [[nodiscard]] const RecordCarrier* carrier() const override { return &carrier_; }

 private:
  const Task& task_;
  RecordCarrier carrier_;
  keypolicy::Record record_;
};

/// A master key of cpabe or ibe opens a file through a key that it issues for one of the file's readers, so
/// the same exact check applies. That key never leaves memory, and serves the next file that is for the same
/// reader.
template <class Reader>
class StandIn {
 public:
  template <class Issue>
  const SecretKey& of(const SecretKey& key, const Reader& reader, const Issue& issue) {
    if (!is_master(key)) return key;
    if (!issued_ || master_ != &key.state() || reader_ != reader) issued_ = issue();
    master_ = &key.state();
    reader_ = reader;
    return *issued_;
  }

 private:
  const api::SecretKeyState* master_ = nullptr;
  Reader reader_;
  std::optional<SecretKey> issued_;
};

/// Returns wires that the clause admits.
policy::WireValues wires_in(const policy::Schema& schema, const policy::Clause& clause) {
  policy::WireValues wires(schema.wires());
  auto wanted = clause.begin();
  for (const policy::Attribute& attribute : schema.attributes()) {
    for (std::size_t index = 0; index < attribute.bits(); ++index) {
      const policy::BitPosition at = attribute.position(index);
      if (*wanted++ == 1) wires[at.wire] |= static_cast<std::uint8_t>(1U << at.bit);
    }
  }
  return wires;
}

class CpabeFamily final : public Family {
 public:
  explicit CpabeFamily(const Task& task)
      : task_(task), to_(api::state_as<api::cpabe::Public>(task.to, cpabe::kScheme, Kind::public_key)) {
    if (task.settings.policy) wanted_ = api::cpabe::clauses_of(to_, *task.settings.policy);
  }

  [[nodiscard]] bool has_scheme(const std::string& scheme) const override { return scheme == cpabe::kScheme; }

  bool read_readers(const Label& label, file::Reader& reader) override {
    clauses_ = api::cpabe::read_clauses(reader, api::cpabe::read_params(label.params));
    return label.fingerprint == to_.label.fingerprint && (!wanted_ || *wanted_ == clauses_);
  }

  api::CiphertextKeys open(const SecretKey& key, const Label& /*label*/, file::Reader& reader) override {
    const SecretKey& user = stand_in_.of(key, clauses_.front(), [&] {
      const auto& master = api::state_as<api::cpabe::Master>(key, cpabe::kScheme, Kind::master_key);
      return master.keygen(task_.engine(), wires_in(master.key()->schema().state().schema, clauses_.front()));
    });
    return api::state_as<api::cpabe::User>(user, cpabe::kScheme, Kind::user_key)
        .open_header(task_.engine(), reader);
  }

  void encrypt(const Label& label, api::SealedPayload& payload, Sink& out,
               const EncryptSettings& settings) override {
    if (!wanted_ && !keeps_codes(label)) {
      throw DetailedError(Cause::request,
                          "it holds its policy only as bits, which mean other things under the new schema",
                          Reason::policy_not_carried);
    }
    api::cpabe::encrypt_for(task_.engine(), to_, wanted_ ? *wanted_ : clauses_, payload, out, settings);
  }

 private:
  // The new schema may name spare codes only if the file is known not to come from another extension.
  [[nodiscard]] bool keeps_codes(const Label& label) const {
    const PublicKey origin = task_.origin_of(label);
    if (origin.schema().json() == to_.schema().json()) return true;
    try {
      origin.schema().state().schema.check_extension(to_.schema().state().schema);
      return origin.state().label.fingerprint == label.fingerprint;
    } catch (const Error&) {
      return false;
    }
  }

  const Task& task_;
  const api::cpabe::Public& to_;
  std::optional<std::vector<policy::Clause>> wanted_;
  std::vector<policy::Clause> clauses_;
  StandIn<policy::Clause> stand_in_;
};

class IbeFamily final : public Family {
 public:
  explicit IbeFamily(const Task& task) : task_(task) {
    if (!task.settings.identities.empty())
      wanted_ = api::ibe::Recipients::of(task.settings.identities).identities;
  }

  [[nodiscard]] bool has_scheme(const std::string& scheme) const override { return scheme == ibe::kScheme; }

  bool read_readers(const Label& label, file::Reader& reader) override {
    identities_ = api::ibe::Recipients::read(reader).identities;
    return label.fingerprint == task_.target().fingerprint && (wanted_.empty() || wanted_ == identities_);
  }

  api::CiphertextKeys open(const SecretKey& key, const Label& /*label*/, file::Reader& reader) override {
    const SecretKey& user = stand_in_.of(
        key, identities_.front(), [&] { return ibe::keygen(task_.context, key, identities_.front()); });
    return api::state_as<api::ibe::User>(user, ibe::kScheme, Kind::user_key)
        .open_header(task_.engine(), reader);
  }

  void encrypt(const Label& /*label*/, api::SealedPayload& payload, Sink& out,
               const EncryptSettings& settings) override {
    ibe::encrypt(task_.context, task_.to, wanted_.empty() ? identities_ : wanted_, settings, payload, out);
  }

 private:
  const Task& task_;
  std::vector<std::string> wanted_;
  std::vector<std::string> identities_;
  StandIn<std::string> stand_in_;
};

bool is_reencryption_scheme(const std::string& scheme) { return scheme == "pre-bv" || scheme == "pre-gsw"; }

class ReencryptionFamily final : public Family {
 public:
  explicit ReencryptionFamily(const Task& task) : task_(task) {}

  [[nodiscard]] bool has_scheme(const std::string& scheme) const override {
    return is_reencryption_scheme(scheme);
  }

  // A file that has made a hop gets all its hops back, and becomes checkable.
  bool read_readers(const Label& label, file::Reader& reader) override {
    api::pre::expect_file(label, reader.header());
    return label.fingerprint == task_.target().fingerprint &&
           api::pre::is_checkable(reader.header(), api::pre::as_public(task_.to).params());
  }

  api::CiphertextKeys open(const SecretKey& key, const Label& label, file::Reader& reader) override {
    return api::pre::as_private(key).open_header(task_.engine(), label, reader,
                                                 {.checked_only = task_.settings.checked_only});
  }

  void encrypt(const Label& /*label*/, api::SealedPayload& payload, Sink& out,
               const EncryptSettings& settings) override {
    pre::encrypt(task_.context, task_.to, settings, payload, out);
  }

 private:
  const Task& task_;
};

}  // namespace

// An extension only adds to a schema, so the longest is the newest.
PublicKey Task::origin_of(const Label& file) const {
  if (file.authority == target().authority) return to;
  std::optional<PublicKey> newest;
  for (const SecretKey& key : keys) {
    const Label& label = key.state().label;
    if (label.authority != file.authority) continue;
    if (label.fingerprint == file.fingerprint) return key.public_key();
    if (!newest || key.public_key().schema().json().size() > newest->schema().json().size())
      newest = key.public_key();
  }
  if (!newest) throw Error(Cause::authority, "none of the keys is of its authority");
  return *newest;
}

std::unique_ptr<Family> family_of(const Task& task) {
  const std::string& scheme = task.target().scheme;
  const bool is_key_policy = keypolicy::construction_named(scheme) != nullptr;
  const auto refuse_if = [&](bool misplaced, const std::string& what) {
    if (misplaced) throw Error(Cause::request, "a file for " + scheme + " has no " + what);
  };
  refuse_if(!is_key_policy && !(task.settings.attributes.empty() && task.settings.dropped.empty()),
            "attributes");
  refuse_if(scheme != cpabe::kScheme && task.settings.policy, "policy");
  refuse_if(scheme != ibe::kScheme && !task.settings.identities.empty(), "identities");

  if (is_key_policy) return std::make_unique<KeyPolicyFamily>(task);
  if (scheme == cpabe::kScheme) return std::make_unique<CpabeFamily>(task);
  if (scheme == ibe::kScheme) return std::make_unique<IbeFamily>(task);
  if (is_reencryption_scheme(scheme)) return std::make_unique<ReencryptionFamily>(task);
  task.to.state().refuse("a key of a scheme whose files can be resealed");
}

}  // namespace latcrypt::reseal
