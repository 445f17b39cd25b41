#pragma once

#include <string>
#include <vector>

#include "age/address.hpp"
#include "latcrypt/keys.hpp"

/// These functions find the keys that a string stands for: at its own path, or in the folder that
/// LATCRYPT_KEYS names. They throw if there is none.
namespace latcrypt::cli::age {

/// Takes the highest revision that either place has, so that an old copy undoes no revocation.
PublicKey find_public_key(const Recipient& recipient);

/// Returns the identity's own path, if that holds a user's key of its authority, and else all such keys of
/// the folder.
std::vector<std::string> find_user_keys(const KeyPlace& identity);

}  // namespace latcrypt::cli::age
