#pragma once

#include <functional>
#include <optional>
#include <string>

#include "latcrypt/bytes.hpp"
#include "latcrypt/export.hpp"
#include "latcrypt/handle.hpp"
#include "latcrypt/policy.hpp"
#include "latcrypt/stream.hpp"

namespace latcrypt {

namespace api {
class PublicKeyState;
class SecretKeyState;
class PlanState;
}  // namespace api

struct LoadOptions {
  /// Called once, and only for a protected key. Without it, such a key gives Cause::request.
  std::function<SecretBytes()> passphrase{};
};

struct SaveOptions {
  bool armor = false;
};

struct SecretSaveOptions {
  bool armor = false;
  /// Protects the key. An empty one is refused.
  std::optional<SecretBytes> passphrase{};
  /// From 10 to 20: each try at the passphrase takes 2^work_factor KiB of memory, and time in proportion.
  unsigned work_factor = 18;
};

// Each load() takes the binary form or armor, and throws Cause::request for a file of another kind. Handles
// keep what they have expanded for a back end, so use one handle for a whole batch.

/// A public key of any scheme.
class LATCRYPT_API PublicKey : public Handle<api::PublicKeyState> {
 public:
  using Handle::Handle;

  static PublicKey load(Source& in);
  static PublicKey load(Source&& in) { return load(in); }
  void save(Sink& out, const SaveOptions& options = {}) const;

  /// As `setup` names it: "kpabe".
  [[nodiscard]] std::string scheme() const;
  /// 64 hexadecimal digits that cover the whole key, the schema's names included.
  [[nodiscard]] std::string fingerprint() const;
  /// Throws Cause::request if the scheme has no attributes.
  [[nodiscard]] Schema schema() const;
};

/// A master key, or a key that one has issued, of any scheme. Using it takes no other file.
class LATCRYPT_API SecretKey : public Handle<api::SecretKeyState> {
 public:
  using Handle::Handle;

  static SecretKey load(Source& in, const LoadOptions& options = {});
  static SecretKey load(Source&& in, const LoadOptions& options = {}) { return load(in, options); }
  void save(Sink& out, const SecretSaveOptions& options = {}) const;

  [[nodiscard]] std::string scheme() const;
  /// As in the file's header: "master-key" or "user-key".
  [[nodiscard]] std::string kind() const;
  [[nodiscard]] PublicKey public_key() const;  ///< It lists no revocation; Ledger::public_key() does.
};

/// A policy's share of the work of evaluation. It holds no secret, and no attribute name or value name.
class LATCRYPT_API Plan : public Handle<api::PlanState> {
 public:
  using Handle::Handle;

  static Plan load(Source& in);
  static Plan load(Source&& in) { return load(in); }
  void save(Sink& out, const SaveOptions& options = {}) const;

  [[nodiscard]] std::string scheme() const;
};

/// What `setup` makes.
struct KeyPair {
  PublicKey public_key;
  SecretKey secret_key;
};

}  // namespace latcrypt
