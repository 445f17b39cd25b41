#pragma once

#include <string>
#include <variant>
#include <vector>

#include "latcrypt/bytes.hpp"
#include "latcrypt/policy.hpp"
#include "policy/record.hpp"

// A signer names a file's readers, and a reader compares them with the file's own. Otherwise anyone who can
// open a signed file could encrypt it again for others, who would take it as written to them.
namespace latcrypt::api {

/// For the key-policy schemes. The record may be of another extension of the schema.
struct ForAttributes {
  Schema schema;
  policy::Record record;
};

/// For cpabe.
struct ForClauses {
  Schema schema;
  Bytes clauses;
};

/// For ibe.
struct ForIdentities {
  std::vector<std::string> identities;
};

/// For proxy re-encryption, where the owner's key stands in place of an authority.
struct ForOwner {
  bool reencrypted = false;
};

/// Says whom one ciphertext is for. An envelope has std::monostate, and is never signed.
using Audience = std::variant<std::monostate, ForAttributes, ForClauses, ForIdentities, ForOwner>;

/// Returns the bytes by which a signer names these readers.
Bytes name_readers(const Audience& audience);

/// Says whether a signer's bytes name these readers. `same_origin` is false if they were named under another
/// authority or owner. Throws Cause::damaged if the bytes are malformed.
bool has_readers(const Audience& audience, ByteView named, bool same_origin);

}  // namespace latcrypt::api
