#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "authority/reseal/carry.hpp"
#include "core/scheme.hpp"
#include "core/sealed_payload.hpp"

namespace latcrypt::api {

/// The inside of ResealSettings.
struct ResealFields {
  std::vector<std::string> attributes;
  std::vector<std::string> dropped;
  std::optional<Policy> policy;
  std::vector<std::string> identities;
  bool checked_only = false;
  bool armor = false;
  bool copy_current = true;
  std::optional<SecretKey> signer;
  bool drop_signature = false;
  TrustedSigners from;
};

}  // namespace latcrypt::api

namespace latcrypt::reseal {

/// What stays the same for all the files of one Resealer.
struct Task {
  Context& context;
  std::vector<SecretKey> keys;
  PublicKey to;
  api::ResealFields settings;

  [[nodiscard]] api::Engine& engine() const { return context.engine(); }
  [[nodiscard]] const api::Label& target() const { return to.state().label; }
  /// Returns the key, or `to`, whose schema best names the values in a file of that label.
  [[nodiscard]] PublicKey origin_of(const api::Label& file) const;
};

/// A family is the schemes among which a file can move. It reseals one file at a time: each is given to
/// read_readers(), and then perhaps to open() and encrypt().
class Family {
 public:
  virtual ~Family() = default;

  [[nodiscard]] virtual bool has_scheme(const std::string& scheme) const = 0;
  /// Reads whom a file of the family is for, with no key. Returns true if the file was made with the target,
  /// and the settings would not change its readers.
  virtual bool read_readers(const api::Label& label, file::Reader& reader) = 0;
  /// Reads the same file from its start up to its payload, and accepts its header.
  virtual api::CiphertextKeys open(const SecretKey& key, const api::Label& label, file::Reader& reader) = 0;
  /// Writes the new file, with a fresh seed.
  virtual void encrypt(const api::Label& label, api::SealedPayload& payload, Sink& out,
                       const EncryptSettings& settings) = 0;
  /// Only the key-policy schemes have records to carry.
  [[nodiscard]] virtual const RecordCarrier* carrier() const { return nullptr; }
};

/// Throws Cause::request if the target's scheme cannot be resealed, or the settings are for another. The task
/// must outlive the result.
std::unique_ptr<Family> family_of(const Task& task);

}  // namespace latcrypt::reseal
