#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "latcrypt/ledger.hpp"
#include "session.hpp"

/// How a verb finds the ledger and the public key of a master key. `key_flag` is the flag that named that
/// key.
namespace latcrypt::cli {

inline constexpr Flag kHolder{"--holder", "NAME", "Whose key this is, for the ledger"};
inline constexpr Flag kLedger{"--ledger", "FILE", "The ledger (default: NAME.ledger, beside NAME.key)"};
inline constexpr Flag kPublished =
    kPublicKey.with_help("The public key, for its revocations (default: NAME.pub)");

/// For NAME.key returns NAME and the suffix, and for any other name that name and the suffix. A symbolic link
/// to the key is followed, so that one key has one ledger.
std::string beside(const std::string& key_path, std::string_view suffix);

/// Returns the file of -p, or else NAME.pub if the master key is a regular file. It need not exist.
std::optional<std::string> published_path(const Session& session, const Flag& key_flag = kKey);

/// Says whether the scheme needs a ledger, --ledger names one, or one lies beside the key.
bool has_ledger(const Session& session, const SecretKey& master, const Flag& key_flag = kKey);
/// The ledger adopts the revocations of the public key, if that is there.
Ledger open_ledger(Session& session, const SecretKey& master, const Flag& key_flag = kKey);
/// Warns if a revocation has reached the ledger and not the public key.
void warn_if_unpublished(const Session& session, const Ledger& ledger);
/// Refuses `to` if it lets in a key that the ledger beside one of the master keys has revoked. Where only a
/// rotation could shut that key out, it warns. `keys` came from -k.
void check_revocations(Session& session, std::span<const SecretKey> keys, const PublicKey& to);

/// Issues a key, through a ledger if there is one or --holder starts one.
SecretKey issue(Session& session, const SecretKey& master, KeyRequest request);

}  // namespace latcrypt::cli
