#pragma once

#include "latcrypt/error.hpp"

namespace latcrypt {

/// What exactly went wrong, for the failures and warnings that have a particular way out. A later release may
/// add reasons, and give one to a failure that has `other` today. No value ever changes.
enum class Reason {
  other = 0,

  // Keys and ciphertexts.
  policy_always_holds = 100,   ///< Its key would open everything, so the caller must ask for that.
  edited_schema = 101,         ///< A key does not match its fingerprint. Schemas change through extend().
  not_reencryption_key = 102,  ///< pre::keygen() makes the key that is wanted.
  unchecked_ciphertext = 103,  ///< DecryptSettings::checked_only() refuses it.
  stale_master_key = 104,      ///< The authority has been extended since this master key was saved.

  // Files.
  no_exclusive_create = 200,  ///< The file system can make a file only by replacing any that is there.

  // Publish and subscribe.
  too_many_envelopes = 300,    ///< The attributes take too many distinct values.
  envelopes_not_reused = 301,  ///< Envelopes expire before they have served enough messages.
  no_jetstream = 302,          ///< The broker stores nothing.
  position_lost = 303,         ///< What is stored under a durable name cannot be used.
  storage_limit = 304,         ///< The broker is full, or wants a limit on a channel's size.

  // Tables.
  quoted_lines = 400,  ///< A quoted cell's lines read as rows. TableSettings::quoted_lines() accepts it.
};

}  // namespace latcrypt
