#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "latcrypt/context.hpp"
#include "latcrypt/crypt.hpp"
#include "latcrypt/export.hpp"
#include "latcrypt/keys.hpp"
#include "latcrypt/stream.hpp"

// These functions serve a reader who has several keys, of any schemes and authorities.
namespace latcrypt {

/// What the start of any latcrypt file says about it. Nothing in it has been authenticated.
struct Outline {
  std::string kind;    ///< As in the header: "user-key" or "ciphertext".
  std::string scheme;  ///< As `setup` names it.
  bool armor = false;
};

/// Reads only the header, and needs no passphrase. Throws Cause::request if this is no latcrypt file.
LATCRYPT_API Outline outline(Source& in);

/// Returns the index of the first key that the ciphertext is for. It reads only whom the file is addressed
/// to, and uses no secret, so the file may still turn out to be damaged.
///
/// If there is no such key, it throws the error of the key that came nearest: Cause::denied, or else
/// Cause::authority, or else Cause::request. Keys that do not decrypt, such as master keys, count only if
/// there is no other.
LATCRYPT_API std::size_t find_key(std::span<const SecretKey> keys, Source& in);

/// Returns a JSON object about the ciphertext at `path`, which `key` opens: its size, mode and time as a
/// file, its scheme, and its attributes, cover or identities. None of these has been authenticated.
LATCRYPT_API std::string listing(const SecretKey& key, const std::string& path);

/// Decrypts with the key that find_key() chooses, and reads `in` only once.
LATCRYPT_API void decrypt(Context& context, std::span<const SecretKey> keys, const DecryptSettings& settings,
                          Source& in, Sink& out);

}  // namespace latcrypt
