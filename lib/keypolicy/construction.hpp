#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/ciphertext.hpp"
#include "core/key_files.hpp"
#include "policy/record.hpp"

// What a construction of key-policy ABE implements. The verbs, the flow of a file and pub/sub are written
// once, against these classes.
namespace latcrypt::keypolicy {

/// The attributes of one file or message.
using policy::Record;

/// An authority numbers its keys from 0.
using Serial = std::uint32_t;

/// The keys that a public key shuts out of all that is encrypted to it.
struct Revocations {
  /// It rises by one with each change.
  std::uint32_t revision = 0;
  std::vector<Serial> serials{};  ///< They are sorted.
  /// Every ciphertext carries this many wires to address the other keys.
  std::size_t wires = 0;
};

/// The header and the sections of a ciphertext that is still to be written.
struct Draft {
  file::Writer writer;
  /// Owns the bytes that the writer points to.
  std::shared_ptr<const void> storage{};
};

/// A fresh seed under a record.
struct Encapsulation {
  api::CiphertextKeys keys;
  /// A hash that tells this ciphertext from any other, and that evaluation keeps.
  Digest name;
  Draft draft;
};

/// What a key makes of a ciphertext's sections. Nothing in it is true until open_ciphertext() has
/// accepted `keys` and `valid`.
struct Decapsulation {
  api::CiphertextKeys keys;
  /// Whether the construction's own checks passed. It is secret, so no code may branch on it.
  bool valid;
  Digest name;
  /// Throws Cause::damaged if the file contradicts itself.
  std::function<Record()> record;
};

/// What a proxy learns from the start of a whole ciphertext.
struct EnvelopeHeader {
  EnvelopeHeader(const api::Label& label, const Digest& name, Bytes wires);

  std::string scheme;
  std::string params;  ///< Canonical JSON.
  Digest authority;
  Digest name;
  /// The wires' values, in the construction's own encoding.
  Bytes wires;
};

/// A key's policy without its names: all that a proxy needs to serve that key.
struct Registration {
  std::string scheme;
  std::string params;  ///< Canonical JSON.
  Seed public_seed;
  Bytes policy;
};

/// Shrinks ciphertexts for one policy. One thread at a time may use it.
class Evaluator {
 public:
  virtual ~Evaluator() = default;

  /// Says whether the policy holds. Any thread may ask.
  [[nodiscard]] virtual bool admits(const EnvelopeHeader& envelope) const = 0;
  /// Reads the sections of a whole ciphertext of the right scheme and parameters. Throws Cause::denied if the
  /// policy does not hold.
  virtual Draft evaluate(api::Engine& engine, file::Reader& reader) const = 0;
};

/// A registration that a proxy has checked. Its own evaluate() keeps nothing from one call to the next.
class RegisteredEvaluator : public Evaluator {
 public:
  /// The memory that plan() takes, or 0 if the construction has no work to do ahead.
  [[nodiscard]] virtual std::size_t plan_bytes(std::size_t /*cache_bytes*/) const { return 0; }
  /// An evaluator that has done the policy's share of the work, and caches up to `cache_bytes` more.
  [[nodiscard]] virtual std::shared_ptr<Evaluator> plan(api::Engine& /*engine*/,
                                                        std::size_t /*cache_bytes*/) const {
    return nullptr;
  }
};

/// The base of the interfaces below. The state of a handle implements one of them, beside its base in
/// core/scheme.hpp. Every Policy that they take has been checked to be over the key's schema.
class Part {
 public:
  virtual ~Part() = default;
};

class PlanPart : public Part, public Evaluator {};

class PublicPart : public Part {
 public:
  /// Each record gets a seed of its own. A batch shares the back end's threads better than single calls do.
  virtual std::vector<Encapsulation> encapsulate(api::Engine& engine,
                                                 std::span<const Record> records) const = 0;
  /// The size of the lattice data in a whole ciphertext.
  [[nodiscard]] virtual std::size_t ciphertext_bytes(const Record& record) const = 0;

  virtual Plan plan(api::Engine& engine, const Policy& policy) const = 0;
  /// For a policy that is used once. The key and the policy must outlive the result.
  [[nodiscard]] virtual std::unique_ptr<Evaluator> evaluator(const Policy& policy) const = 0;

  /// Returns null if the construction cannot revoke keys.
  [[nodiscard]] virtual const Revocations* revocations() const { return nullptr; }
  /// Reads the start of a ciphertext of this authority, and says whether that shuts out a key which this
  /// public key does not revoke.
  [[nodiscard]] virtual bool lacks_revocations_of(file::Reader& /*reader*/) const { return false; }
  /// Returns this key with another list in place of its own. Throws Cause::request if that is too long.
  [[nodiscard]] virtual PublicKey with_revocations(std::uint32_t revision,
                                                   std::span<const Serial> serials) const;
};

/// A master key opens every ciphertext of its authority, and a user's key those that its policy admits.
class OpeningPart : public Part {
 public:
  /// Reads the sections of a ciphertext of the key's authority. Throws Cause::denied, from public data alone,
  /// if the key does not apply.
  virtual Decapsulation decapsulate(api::Engine& engine, const api::Label& ciphertext, file::Reader& reader,
                                    const api::DecryptFields& settings) const = 0;
};

class MasterPart : public OpeningPart {
 public:
  /// Throws Cause::request unless old keys and files keep their meaning under `schema`. The new public key
  /// revokes nothing, since a master key does not know what has been revoked.
  [[nodiscard]] virtual KeyPair extend(const Schema& schema) const = 0;
  /// A construction that can revoke needs a `serial` that no other key has. The others ignore it.
  virtual SecretKey keygen(api::Engine& engine, const Policy& policy, std::optional<Serial> serial) const = 0;
};

class UserPart : public OpeningPart {
 public:
  /// Says whether the key opens that envelope, which is of its authority.
  [[nodiscard]] virtual bool admits(const EnvelopeHeader& envelope) const = 0;
  [[nodiscard]] virtual Registration registration() const = 0;
};

/// Makes every check that is left before the payload. Returns the keys, with the ciphertext's attributes.
api::CiphertextKeys accept_header(const Decapsulation& opened, const Schema& schema,
                                  const file::Reader& reader);
/// Does the same for an envelope, and then writes its plaintext. Returns its attributes.
Record open_ciphertext(const Decapsulation& opened, file::Reader& reader, Sink& out);

/// The base of a user's key, which decrypts by decapsulating.
template <class Public>
class UserOf : public api::SecretOf<Public>, public UserPart {
 public:
  UserOf(std::shared_ptr<const Public> key, std::size_t secret_size)
      : api::SecretOf<Public>(std::move(key), api::Kind::user_key, secret_size) {}

  void expect_decrypting() const final {}
  [[nodiscard]] bool checks_ciphertexts() const final { return true; }
  void decrypt(api::Engine& engine, const api::Label& ciphertext, file::Reader& reader, Sink& out,
               const api::DecryptFields& settings) const final {
    const Decapsulation opened = decapsulate(engine, ciphertext, reader, settings);
    api::open_payload(engine, accept_header(opened, this->key()->schema(), reader), reader, out, settings);
  }
};

class Construction {
 public:
  virtual ~Construction() = default;

  /// As files and `setup` name the scheme.
  [[nodiscard]] virtual std::string_view name() const = 0;
  /// One line that helps to choose it.
  [[nodiscard]] virtual std::string_view summary() const = 0;
  /// The reader of its files.
  [[nodiscard]] virtual const api::Scheme& files() const = 0;

  virtual KeyPair setup(api::Engine& engine, const Schema& schema) const = 0;

  // A proxy calls these two with what strangers send. They throw Cause::damaged.
  [[nodiscard]] virtual std::unique_ptr<RegisteredEvaluator> accept(
      const Registration& registration) const = 0;
  virtual EnvelopeHeader read_envelope_header(const api::Label& ciphertext, file::Reader& reader) const = 0;
};

/// The table of constructions, which lies above them, in api/scheme_table.cpp. The first is the one that
/// callers and registrations mean when they name none.
const std::vector<const Construction*>& constructions();
/// Null if this release has none of that name.
const Construction* construction_named(std::string_view scheme);

}  // namespace latcrypt::keypolicy
