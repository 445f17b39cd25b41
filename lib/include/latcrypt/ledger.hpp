#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "latcrypt/context.hpp"
#include "latcrypt/export.hpp"
#include "latcrypt/handle.hpp"
#include "latcrypt/keys.hpp"
#include "latcrypt/policy.hpp"
#include "latcrypt/stream.hpp"

/// Issuing, listing, revoking and rotating the keys of kpabe, kpabe-compact, cpabe and ibe.
namespace latcrypt {

namespace authority {
struct RequestFields;
struct RotateFields;
struct Entry;
class Book;
}  // namespace authority

/// Says which key is wanted. A setter for another scheme than the master key's gives Cause::request when the
/// key is made. A copy does not change with its original.
class LATCRYPT_API KeyRequest : public Handle<authority::RequestFields> {
 public:
  KeyRequest();

  /// A name of up to 256 bytes of printable UTF-8. It is trimmed and put in NFC, and its case counts.
  KeyRequest& holder(std::string_view name);

  /// For the key-policy schemes. The key denies each restricted attribute that the policy does not grant.
  KeyRequest& policy(const Policy& policy);
  /// Allows a policy that always holds.
  KeyRequest& all(bool on = true);

  /// For cpabe.
  KeyRequest& attributes(std::vector<std::string> attributes);
  /// For ibe.
  KeyRequest& identity(std::string_view identity);
};

/// Issues a key that no ledger records. Throws Cause::request for kpabe-compact, and for a holder.
LATCRYPT_API SecretKey issue_unrecorded(Context& context, const SecretKey& master, const KeyRequest& request);

/// What a ledger knows of one key.
class LATCRYPT_API IssuedKey : public Handle<authority::Entry> {
 public:
  using Handle::Handle;

  [[nodiscard]] std::uint32_t serial() const;
  /// It is empty if none was named.
  [[nodiscard]] const std::string& holder() const;
  /// The policy as it was issued, or the attributes of a cpabe key, or the identity of an ibe key.
  [[nodiscard]] std::string policy() const;
  /// In UTC, as in "2026-03-01T09:30:00Z".
  [[nodiscard]] const std::string& issued() const;
  [[nodiscard]] bool revoked() const;
  /// One object on one line, with those five members. `holder` may be null.
  [[nodiscard]] std::string json() const;
};

/// Returns a file name for each key: HOLDER.key where that is safe and free, and else a name like it. No two
/// differ only in case, and none is among the `reserved`.
LATCRYPT_API std::vector<std::string> key_file_names(const std::vector<IssuedKey>& keys,
                                                     const std::vector<std::string>& reserved = {});

/// What a public key shuts out. Under a scheme that cannot revoke, that is nothing.
LATCRYPT_API std::vector<std::uint32_t> revoked_serials(const PublicKey& key);
/// Each ciphertext carries this many wires for the keys that are not revoked, or 0 under such a scheme.
LATCRYPT_API std::size_t holder_wires(const PublicKey& key);

/// What rotate() changes. By default the scheme and the schema stay.
class LATCRYPT_API RotateSettings : public Handle<authority::RotateFields> {
 public:
  RotateSettings();

  /// Only one key-policy scheme can take the place of another.
  RotateSettings& scheme(std::string_view name);
  RotateSettings& schema(const Schema& schema);
};

/// A master key with the record of the keys that it has issued and revoked.
///
/// Each call locks the file, reads what others have added, and has its own entry on the disk before it
/// returns, so threads and processes may share a ledger. Copies of this object share one state. Never use two
/// copies of the file: they would give two keys one serial.
class LATCRYPT_API Ledger {
 public:
  /// Says whether the scheme has ledgers, and whether it issues nothing without one.
  static bool is_possible(std::string_view scheme);
  static bool is_required(std::string_view scheme);
  /// Says whether there is a file at `path` that is a ledger, or was one before it was damaged.
  static bool is_at(const std::string& path);

  /// Starts an empty ledger in memory; move_to() gives it a file. Under kpabe-compact this is only for a
  /// master key that setup has just made.
  static Ledger start(const SecretKey& master);
  /// Throws with Reason::missing_ledger, edited_ledger or foreign_ledger.
  static Ledger open(Context& context, const SecretKey& master, const std::string& path);

  /// Goes on in the file `path`, and closes for good the file that it was in, if any. Another file that is in
  /// the way gives Cause::request with EEXIST, unless `overwrite`. An interrupted move can be repeated.
  void move_to(const std::string& path, bool overwrite = false);

  [[nodiscard]] SecretKey master_key() const;
  /// The key to hand out, with every revocation. SecretKey::public_key() lists none.
  [[nodiscard]] PublicKey public_key() const;
  /// In the order of their serials.
  [[nodiscard]] std::vector<IssuedKey> keys() const;
  /// All that holder's serials, revoked or not. Throws Cause::request if there is none.
  [[nodiscard]] std::vector<std::uint32_t> serials_of(Context& context, std::string_view holder) const;

  /// Takes over the revocations of the public key that is in use, so that a ledger from a backup cannot undo
  /// them. They are written with the next change. It warns, with Reason::restored_ledger, if any is new.
  void adopt(Context& context, const PublicKey& published);

  SecretKey issue(Context& context, const KeyRequest& request);
  /// Returns public_key(). Revoking a key again changes nothing. A serial that was never issued gives
  /// Cause::request, and then no key is revoked.
  PublicKey revoke(const std::vector<std::uint32_t>& serials);
  /// Extends the schema, retires the master key, and goes on with the one that it returns. Save both keys.
  /// The retired key can only repeat this same extension.
  KeyPair extend(const Schema& schema);

  /// Takes a new key, and its entry in the new ledger. The keys keep their order, and their serials count
  /// from 0.
  using Reissued = std::function<void(const IssuedKey&, const SecretKey&)>;
  /// Makes a new authority, with a new key for each that is not revoked, and returns its ledger, in memory.
  /// Hand out no key before that ledger and its master key are saved. This ledger does not change.
  Ledger rotate(Context& context, const RotateSettings& settings, const Reissued& reissued) const;
  /// The same for an authority whose ledger is lost, or that never had one. No key is reissued.
  static Ledger rotate_unrecorded(Context& context, const SecretKey& master, const RotateSettings& settings);

  /// With these, std::lock_guard makes several steps one. Save a public key under the lock that its
  /// revocation was made under, so that an older one cannot replace it.
  void lock() const;
  void unlock() const;

 private:
  explicit Ledger(std::shared_ptr<authority::Book> book) : book_(std::move(book)) {}

  std::shared_ptr<authority::Book> book_;
};

}  // namespace latcrypt
