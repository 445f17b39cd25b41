#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/hash.hpp"
#include "file/value.hpp"
#include "latcrypt/error.hpp"

namespace latcrypt::api {

enum class Kind {
  public_key,
  master_key,
  user_key,
  secret_key,
  reencryption_key,
  plan,
  ciphertext,
  evaluated_ciphertext,
  signature,
  sealed_table,
  sealed_tree,
};

/// The kinds that one function takes.
enum class Role { public_key, secret, plan, ciphertext, signature, archive };

/// As in a header: "master-key".
std::string_view name_of(Kind kind);
/// As in a sentence: "a master key".
std::string_view noun_of(Kind kind);
Role role_of(Kind kind);

/// The header fields that every file has.
struct Label {
  Kind kind = Kind::public_key;
  std::string scheme;
  file::Value params;
  /// Of the public key that the file comes from.
  Digest fingerprint{};
  /// For the schemes in which a master key issues keys.
  std::optional<Digest> authority;

  static Label read(const file::Value& header);
  [[nodiscard]] file::Value header() const;
  /// The label of a file of another kind that comes from the same key.
  [[nodiscard]] Label as(Kind other) const;

  /// These throw Cause::request, saying what the file is and what was wanted.
  void expect(Role role) const;
  void expect(std::string_view wanted_scheme, Kind wanted_kind) const;
  [[nodiscard]] Error unwanted(std::string_view wanted) const;

  /// Throws Cause::request for a key of another scheme, and Cause::authority for one of another authority.
  void expect_from(const Label& key) const;
};

}  // namespace latcrypt::api
