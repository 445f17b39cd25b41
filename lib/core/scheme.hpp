#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "core/engine.hpp"
#include "core/issue.hpp"
#include "core/label.hpp"
#include "core/signers.hpp"
#include "file/container.hpp"
#include "latcrypt/crypt.hpp"
#include "latcrypt/keys.hpp"

// What a scheme gives the functions that name no scheme. To add one, derive from these classes in a folder of
// its own, as api/ibe does, and give it a line in api/scheme_table.cpp. Whatever it does not override is
// refused as a wrong request.
namespace latcrypt::api {

/// The inside of DecryptSettings.
struct DecryptFields {
  bool trust_proxy = false;
  bool checked_only = false;
  TrustedSigners from{};
  std::function<void(const std::string&)> on_signer{};
};

/// The inside of a handle that can be saved.
class FileState {
 public:
  virtual ~FileState() = default;

  /// Adds header fields beyond the label, and every section but the secret.
  virtual void write(file::Writer& writer) const = 0;
  /// Adds what inspect shows beyond the label. The secret may be absent.
  virtual void describe(file::Value& report) const = 0;

  /// These throw Cause::request, naming the file that this came from.
  void expect(std::string_view scheme, Kind kind) const;
  [[noreturn]] void refuse(std::string_view wanted) const;

  Label label;
  /// The name of the source that this was loaded from, if it had one.
  std::string origin;
};

class PublicKeyState : public FileState {
 public:
  [[nodiscard]] virtual Schema schema() const { refuse("a key with attributes"); }
  /// Adds what a policy over schema() costs.
  virtual void explain(const Policy& /*policy*/, file::Value& /*report*/) const {}
  /// Checks a signature from SecretKeyState::sign().
  [[nodiscard]] virtual bool verifies(Engine& /*engine*/, std::string_view /*use*/,
                                      const Digest& /*statement*/, ByteView /*signature*/) const {
    refuse("a signer's key");
  }
};

class SecretKeyState : public FileState {
 public:
  [[nodiscard]] virtual std::size_t secret_size() const = 0;
  [[nodiscard]] virtual PublicKey public_key() const { refuse("a key that holds its public key"); }

  /// Throws unless this is a kind of key that decrypts.
  virtual void expect_decrypting() const { refuse("a key that decrypts"); }
  /// Says whether decrypt() either encrypts a file again and compares it, or refuses it under checked_only.
  [[nodiscard]] virtual bool checks_ciphertexts() const { return false; }
  /// Throws Cause::denied where decrypt() would. It reads only whom the file is for, and uses no secret.
  virtual void expect_addressed(const Label& /*ciphertext*/, file::Reader& /*reader*/) const {}
  /// Opens a ciphertext whose header has been read, and whose scheme and authority are this key's.
  virtual void decrypt(Engine& /*engine*/, const Label& /*ciphertext*/, file::Reader& /*reader*/,
                       Sink& /*out*/, const DecryptFields& /*options*/) const {
    SecretKeyState::expect_decrypting();
  }

  /// Returns a signature of kSignatureBytes, under the hash label `use`.
  [[nodiscard]] virtual Bytes sign(Engine& /*engine*/, std::string_view /*use*/,
                                   const Digest& /*statement*/) const {
    refuse("a signing key");
  }

  SecretBytes secret;
  std::optional<Issue> issue;
};

class PlanState : public FileState {};

/// Reads a scheme's files, whose header has been read. Nothing in it is believed unchecked.
class Scheme {
 public:
  virtual ~Scheme() = default;

  /// The parameters as inspect shows them, with n, log_q and security_bits worked out afresh.
  [[nodiscard]] virtual file::Value describe_params(const file::Value& params) const = 0;

  virtual std::shared_ptr<PublicKeyState> read_public_key(const Label& label, file::Reader& reader) const = 0;
  /// Stops before the secret's section.
  virtual std::shared_ptr<SecretKeyState> read_secret_key(const Label& label, file::Reader& reader) const = 0;
  virtual std::shared_ptr<PlanState> read_plan(const Label& label, file::Reader& /*reader*/) const {
    throw label.unwanted("a plan of a scheme that has plans");
  }

  /// Adds what inspect shows of a ciphertext or a signature. `key` is null, or of the same scheme and
  /// authority.
  virtual void describe(const Label& label, file::Reader& reader, const PublicKeyState* key,
                        file::Value& report) const = 0;
};

/// A handle's state as the type that `scheme` gives to files of that kind.
template <class State, class Base>
const State& state_as(const Handle<Base>& handle, std::string_view scheme, Kind kind) {
  handle.state().expect(scheme, kind);
  return dynamic_cast<const State&>(handle.state());
}

}  // namespace latcrypt::api
